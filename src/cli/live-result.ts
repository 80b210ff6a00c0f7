import { hasSettled } from "../app/lineage.ts";
import type { Run } from "../app/run.ts";
import { SWITCH_TAG } from "../model/names.ts";
import { isAcceptable, type ThingReport } from "../model/report.ts";
import type { Inspection, LiveCommand } from "./inspect.ts";
import type { Result } from "./result.ts";

/** The engine's runs, as a person is to see them. */
export function resultOf(command: LiveCommand, { visits, ...messages }: Inspection): Result {
  const stacks = visits.map(({ place: { account, region, ledgerDenied }, run }) => {
    const { report, lineage } = run;
    const things = withoutBorrowedIds(report.things);
    return {
      account,
      region,
      settled: lineage !== undefined && hasSettled(lineage),
      ledgerDenied,
      hasNoTags: command !== "untag" && run.settings !== undefined && keysGivenIn(run).length === 0,
      ...report,
      things: command === "untag" ? things.flatMap(whatWeWrote) : things,
    };
  });
  return { command, applied: false, stacks, ...messages };
}

/** The keys that a stack gives to all of its things. */
export function keysGivenIn({ lineage, settings }: Run): string[] {
  const keys = [...(lineage?.[0].stack.tags.keys() ?? []), ...(settings?.tags.keys() ?? [])];
  return keys.filter((key) => key !== SWITCH_TAG.key);
}

/** A child that could not be read goes by what it was sought with, which may be its parent's id. */
function withoutBorrowedIds(things: readonly ThingReport[]): ThingReport[] {
  const read = things.filter(({ unchecked }) => !unchecked);
  const [ids, owners] = [new Set(read.map(({ id }) => id)), new Set(read.map(({ logicalId }) => logicalId))];
  // A parent that takes no tags is not among the things.
  const isBorrowed = ({ id, logicalId }: ThingReport): boolean => ids.has(id) || !owners.has(logicalId);
  return things.map((thing) =>
    thing.child && thing.unchecked && !isAcceptable(thing.unchecked.state) && isBorrowed(thing)
      ? { ...thing, id: "" }
      : thing,
  );
}

/** `untag` has nothing to say about own tags, or about things that we never tag. */
function whatWeWrote(thing: ThingReport): ThingReport[] {
  if (thing.unchecked) return isAcceptable(thing.unchecked.state) ? [] : [thing];
  const tags = thing.tags.filter(
    ({ change, skip, wanted, live }) => change || (skip && live !== undefined && wanted === undefined),
  );
  return tags.length > 0 ? [{ ...thing, tags }] : [];
}
