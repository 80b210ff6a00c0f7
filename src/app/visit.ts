import { groupBy, unique } from "../model/collections.ts";
import type { Context, Deadline } from "./context.ts";
import type { Parents } from "./declaration.ts";
import { hasSettled } from "./lineage.ts";
import type { Errand } from "./messages.ts";
import type { FollowUp } from "./ports.ts";
import { reconcile } from "./reconcile.ts";
import { hasWrites, isUnfinished, met, type Run, SECOND_LOOK_SECONDS, wantsSecondLook } from "./run.ts";
import type { Launches } from "./searches.ts";

/** A new policy takes a moment to hold. A denial that outlasts this is left to the alarm and the sweep. */
const ATTEMPTS_WHEN_DENIED = 3;
/** Looks that keep finding work mean that someone is undoing it. This ends the loop. */
const MAX_LOOKS = 3;

interface Visit {
  readonly stackId: string;
  readonly errands: readonly Errand[];
  /** How often the freshest of their messages has been received. */
  readonly attempt: number;
}

/** One run for all of a batch's errands to a stack, and what must follow it. False if they must come again. */
export async function visit(
  { stackId, errands, attempt }: Visit,
  parents: Parents,
  context: Context,
  deadline: Deadline,
): Promise<boolean> {
  const run = await reconcile(
    { stack: stackId, caller: "watcher", launches: launchesIn(errands), parents },
    context,
    deadline,
  );
  const isDone = !isUnfinished(run) && !(met(run, "denied") && attempt < ATTEMPTS_WHEN_DENIED);

  const { queue } = context.connect(deadline.grace());
  // Not on every attempt: under throttling, each generation of nested stacks would multiply the load.
  if (isDone || attempt === 1) await queue.send(descendantsOf(run, errands));
  if (isDone) await queue.send(secondLooks(stackId, run, errands), SECOND_LOOK_SECONDS);
  return isDone;
}

/** The instances to tag, unless one of the errands asks for the whole stack. */
function launchesIn(errands: readonly Errand[]): Launches | undefined {
  const launches = errands.filter((errand) => "group" in errand);
  if (launches.length < errands.length) return undefined;
  const byGroup = [...groupBy(launches, ({ group }) => group)];
  return new Map(byGroup.map(([group, all]) => [group, unique(all.flatMap(({ instanceIds }) => instanceIds))]));
}

/** Nested stacks settle before their root and remove nothing until it has, so the root passes the word down. */
function descendantsOf({ lineage, mandate, report }: Run, errands: readonly Errand[]): FollowUp[] {
  const isRoot = lineage?.length === 1;
  const asked = errands.some((errand) => "stackId" in errand && (errand.descend || (errand.settled && isRoot)));
  if (!asked || !lineage || !hasSettled(lineage)) return [];
  return [
    ...report.nestedStackIds.map((stackId) => ({ stackId, descend: true })),
    ...(mandate?.managedDescendants ?? []).map((stackId) => ({ stackId })),
  ];
}

/** For the freshest errands only, or a steady trickle of launches would keep every earlier one going round. */
function secondLooks(stackId: string, run: Run, errands: readonly Errand[]): FollowUp[] {
  const earlier = Math.min(...errands.map(({ look = 0 }) => look));
  if (!(earlier === 0 ? wantsSecondLook(run) : earlier < MAX_LOOKS && hasWrites(run))) return [];

  const launches = launchesIn(errands.filter(({ look = 0 }) => look === earlier));
  const look = earlier + 1;
  return launches ? [...launches].map(([group, instanceIds]) => ({ group, instanceIds, look })) : [{ stackId, look }];
}
