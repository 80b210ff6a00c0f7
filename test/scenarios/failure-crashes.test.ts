import { describe, expect, test } from "vitest";
import { quiet, type TagSet, tagSetsOf, web } from "../fixtures/stacks.ts";
import type { Account, Stack } from "../sim/index.ts";

/** From one round to the next, one key changes, one comes and one goes. */
const tagsIn = (round: number): TagSet => ({ team: `team-${round}`, [`key-${round}`]: "x" });

const callers = {
  tagger: (_aws: Account, stack: Stack, Tags: TagSet) => stack.update({ template: web({ Tags }) }),
  watcher: (aws: Account, stack: Stack, tags: TagSet) => stack.update({ tags }).then(() => aws.queue.deliver()),
};

describe.each([
  ["before", false],
  ["after", true],
])("a crash %s any one call takes effect", (_when, after) => {
  test.each([
    ["tagger", "stay", 0],
    ["watcher", "stay", 0],
    ["watcher", "change again first", 1000],
  ] as const)("in the %s leaves nothing unfinished or orphaned if the tags %s", async (caller, _then, again) => {
    const { aws, stack } = await quiet({});
    const struck = new Set<string>();

    for (let skip = 0, crashed = true; crashed; skip++) {
      aws.forget();
      const heal = aws.inject({ on: "*", do: "crash", after, skip, times: 1 });
      await callers[caller](aws, stack, tagsIn(skip));
      heal();
      crashed = aws.invocations(caller)[0].outcome === "crashed";
      if (crashed) struck.add(aws.calls()[skip].command);

      if (again) await stack.update({ tags: tagsIn(skip + again) });
      await aws.settle();
      expect([skip, tagSetsOf(stack)]).toEqual([skip, [tagsIn(skip + again)]]);
    }
    expect([...struck]).toEqual(expect.arrayContaining(["BatchWriteItem", "CreateTags", "SendMessageBatch"]));
    expect(aws.queue.deadLetters).toEqual([]);
  });
});
