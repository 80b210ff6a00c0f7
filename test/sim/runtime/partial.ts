import type { Props } from "../values.ts";
import type { Call } from "./wire.ts";

interface Batch {
  readonly entries: readonly unknown[];
  input(entries: readonly unknown[]): Props;
  handBack(entries: readonly unknown[]): Props;
}

/** Performs a batch call but for its last `count` entries, which the answer hands back as DynamoDB and SQS do. */
export async function inPart(call: Call, count: number, perform: (call: Call) => unknown): Promise<object> {
  const { entries, input, handBack } = batchIn(call);
  const done = entries.slice(0, -count);
  const answer = done.length > 0 ? await perform({ ...call, input: input(done) }) : {};
  return { ...(answer as object), ...handBack(entries.slice(-count)) };
}

function batchIn({ service, command, input }: Call): Batch {
  if (service === "sqs") {
    return {
      entries: input.Entries as unknown[],
      input: (Entries) => ({ ...input, Entries }),
      handBack: (rest) => ({ Failed: rest.map((entry) => ({ Id: (entry as Props).Id, Code: "InternalError" })) }),
    };
  }
  const [table = "", request] = Object.entries(input.RequestItems ?? {})[0] ?? [];
  const reads = command === "BatchGetItem";
  const itemsFor = (entries: readonly unknown[]) => ({ [table]: reads ? { ...request, Keys: entries } : entries });
  return {
    entries: reads ? request.Keys : request,
    input: (entries) => ({ RequestItems: itemsFor(entries) }),
    handBack: (rest) => ({ [reads ? "UnprocessedKeys" : "UnprocessedItems"]: itemsFor(rest) }),
  };
}
