import { expect } from "vitest";
import { Account } from "./index.ts";
import { nodeGroup, valuesOf, withMacro } from "./shorthand.ts";
import { text } from "./values.ts";

const TAGS = Object.fromEntries(Array.from({ length: 10 }, (_, n) => [`key${n}`, `value${n}`]));

/**
 * Gives a running node group ten tags, and checks that every thing gets them.
 * Each batch written to the ledger takes `ledgerSeconds`, which is how a test makes time run out.
 */
export async function tagNodeGroup(size: number, { ledgerSeconds = 0 } = {}) {
  const aws = await Account.open();
  try {
    const stack = await aws.deploy("nodes", { template: withMacro({ Nodes: nodeGroup(size) }) });
    aws.queue.messages.clear();
    aws.forget();
    aws.inject({ on: "dynamodb:BatchWriteItem", do: () => aws.advance(ledgerSeconds) });
    await stack.update({ tags: TAGS });
    await aws.settle();

    const things = stack.things();
    expect(things).toHaveLength(3 * size + 3);
    for (const [key, value] of Object.entries(TAGS)) expect(valuesOf(key, things)).toEqual([value]);
    expect(aws.queue.deadLetters).toEqual([]);
    return {
      calls: aws.calls().length,
      ec2Writes: aws.calls("ec2:CreateTags").length,
      idsWritten: aws.calls("ec2:CreateTags").flatMap(({ input }) => input.Resources).length,
      /** What stopped the runs that ended early. */
      faults: aws.logs("reconciled").flatMap((run) => text(run, "fault", "reason") ?? []),
    };
  } finally {
    await aws.close();
  }
}
