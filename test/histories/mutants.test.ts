import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import type { Decision, KeyState } from "../../src/plan/decide.ts";
import type { Subject } from "../../src/plan/plan-thing.ts";
import { histories } from "./history.ts";
import { named } from "./named.ts";
import { BrokenPromise, play } from "./play.ts";

/** Shows that the histories can fail: each rule of the engine is broken in turn, and they must notice. */

type Fn = (...input: never[]) => unknown;
type Mutant = (real: (...input: unknown[]) => unknown, ...input: never[]) => unknown;

const { mutants, mutable } = vi.hoisted(() => {
  const mutants = new Map<string, Mutant>();
  const mutable = async (load: () => Promise<object>) => {
    const exports = Object.entries(await load()).map(([name, real]) => {
      const either: Fn = (...input) => (mutants.get(name) ?? ((_, ...same) => real(...same)))(real, ...input);
      return [name, typeof real === "function" ? either : real];
    });
    return Object.fromEntries(exports);
  };
  return { mutants, mutable };
});
vi.mock("node:timers/promises", () => ({ setTimeout: async () => {} }));
vi.mock("../../src/plan/decide.ts", mutable);
vi.mock("../../src/plan/memory.ts", mutable);
vi.mock("../../src/plan/plan-thing.ts", mutable);
vi.mock("../../src/app/lineage.ts", mutable);
vi.mock("../../src/app/mandate.ts", mutable);
vi.mock("../../src/app/run.ts", mutable);

afterEach(() => mutants.clear());

const candidates = [...Object.values(named), ...fc.sample(histories, { seed: 1, numRuns: 300, unbiased: true })];

/** Some history must fail with the mutant in place, and pass without it. */
async function expectCaught(name: string, mutant: Mutant) {
  mutants.set(name, mutant);
  for (const history of candidates) {
    const error = await play(history).catch((thrown) => thrown);
    if (!error) continue;
    expect(error).toBeInstanceOf(BrokenPromise);
    mutants.clear();
    return play(history);
  }
  expect.fail("no history noticed");
}

const cellOf = ({ live, wanted, phase }: KeyState) =>
  `${live?.origin ?? "nothing"}, ${wanted === undefined ? "unwanted" : "wanted"}, ${phase}`;

test.each<[string, Decision]>([
  ["nothing, wanted, settled", { do: "keep" }],
  ["nothing, wanted, settled", { do: "skip", why: "conflict" }],
  ["ours, wanted, settled", { do: "keep" }],
  ["ours, wanted, settled", { do: "skip", why: "conflict" }],
  ["ours, unwanted, settled", { do: "keep" }],
  ["ours, unwanted, settled", { do: "skip", why: "leftover" }],
  ["given, wanted, settled", { do: "skip", why: "conflict" }],
  ["given, unwanted, settled", { do: "remove" }],
  ["given, unwanted, settled", { do: "keep" }],
  ["foreign, wanted, settled", { do: "change" }],
  ["foreign, wanted, settled", { do: "keep" }],
  ["foreign, wanted, deploying", { do: "change" }],
  ["ours, unwanted, deploying", { do: "remove" }],
  ["ours, unwanted, unsettled", { do: "remove" }],
  ["ours, wanted, unsettled", { do: "change" }],
  ["given, wanted, unsettled", { do: "change" }],
])("notices a decision table that answers (%s) with %j", async (cell, wrong) => {
  await expectCaught("decide", (real, state: KeyState) => (cellOf(state) === cell ? wrong : real(state)));
});

test.each<[string, string, Mutant]>([
  [
    "removes other people's unwanted tags",
    "planThing",
    (real, subject: Subject, policy) => {
      const unwanted = [...subject.thing.tags].filter(([key]) => !subject.wanted.tags.has(key));
      return real(
        { ...subject, wrote: [...subject.wrote, ...unwanted.map(([key, value]) => ({ key, value }))] },
        policy,
      );
    },
  ],
  ["does not wait for the root", "hasSettled", (real, lineage: unknown[]) => real(lineage.slice(0, 1))],
  ["does not check that the stack is as it was read", "confirmUnchanged", async () => {}],
  ["writes without a record", "withWrites", (_, wrote) => wrote],
  [
    "forgets a write that a stale read misses",
    "stillOurs",
    (real, a, b, c, at: object) => real(a, b, c, { ...at, now: Infinity }),
  ],
  ["never forgets a write", "stillOurs", (_, wrote) => wrote],
  ["forgets in mid-update", "stillOurs", (real, a, b, c, at: object) => real(a, b, c, { ...at, settled: true })],
  ["forgets what the stack used to give", "givenAfter", (real, _, current, moment) => real([], current, moment)],
  ["takes no second look", "wantsSecondLook", () => false],
  ["ignores an opt-out", "isManaged", () => true],
  [
    "skips the last run after a rollback",
    "mandateFor",
    async (real, ...input) => {
      const mandate = (await real(...input)) as { kind: string };
      return mandate.kind === "last-run" ? { ...mandate, kind: "none" } : mandate;
    },
  ],
])("notices an engine that %s", async (_, name, mutant) => {
  await expectCaught(name, mutant);
});
