import type { Server } from "node:http";
import { createRequire } from "node:module";
import {
  type AttributeValue,
  CreateTableCommand,
  DeleteTableCommand,
  DescribeTableCommand,
  DynamoDBClient,
  PutItemCommand,
  paginateScan,
} from "@aws-sdk/client-dynamodb";
import { listen } from "./listen.ts";

type Item = Record<string, AttributeValue>;

const dynalite: (options: object) => Server = createRequire(import.meta.url)("dynalite");
const server = dynalite({ createTableMs: 0, deleteTableMs: 0 });
// The SDK would take the simulated time for a skewed clock, and retry each error after a real pause.
server.prependListener("request", (_request, response) => {
  response.sendDate = false;
});
export const ledgerEndpoint = await listen(server);

const client = new DynamoDBClient({ endpoint: ledgerEndpoint });
// Bound before any mock, so that a test's own look at the table is neither logged nor faulted.
client.send = client.send.bind(client);

/** The ledger's table, on dynalite. */
export class Ledger {
  constructor(readonly table: string) {}

  async create(): Promise<void> {
    const TableName = this.table;
    await client.send(
      new CreateTableCommand({
        TableName,
        BillingMode: "PAY_PER_REQUEST",
        KeySchema: [{ AttributeName: "id", KeyType: "HASH" }],
        AttributeDefinitions: [{ AttributeName: "id", AttributeType: "S" }],
      }),
    );
    while ((await client.send(new DescribeTableCommand({ TableName }))).Table?.TableStatus !== "ACTIVE");
  }

  async drop(): Promise<void> {
    await client.send(new DeleteTableCommand({ TableName: this.table }));
  }

  /** Every item, by id. */
  async items(): Promise<Map<string | undefined, Item>> {
    const items = new Map<string | undefined, Item>();
    for await (const { Items = [] } of paginateScan({ client }, { TableName: this.table, ConsistentRead: true })) {
      for (const item of Items) items.set(item.id?.S, item);
    }
    return items;
  }

  async put(Item: Item): Promise<void> {
    await client.send(new PutItemCommand({ TableName: this.table, Item }));
  }
}
