import type { SQSBatchResponse, SQSRecord } from "aws-lambda";
import pMap from "p-map";
import { groupBy, unique } from "../model/collections.ts";
import { skipFor } from "../model/report.ts";
import type { Context, Deadline } from "./context.ts";
import type { Launches } from "./discover.ts";
import { stackOfGroup } from "./launches.ts";
import { hasSettled } from "./lineage.ts";
import { type Task, taskIn } from "./messages.ts";
import type { FollowUp } from "./ports.ts";
import { reconcile } from "./reconcile.ts";
import { hasWritten, isUnfinished, met, type Run, SECOND_LOOK_SECONDS, wantsSecondLook } from "./run.ts";
import { managedStacks } from "./sweep.ts";

/** CloudFormation allows an account few reads a second, and users' deploys need them too. */
const STACKS_AT_ONCE = 2;
/** A new policy takes a moment to hold. A denial that outlasts this is left to the alarm and the sweep. */
const ATTEMPTS_WHEN_DENIED = 3;
/** Looks that keep finding work mean that someone is undoing it. Lambda would end the loop at 16. */
const MAX_LOOKS = 3;
const RETRY = { firstSeconds: 15, atMostSeconds: 900 };

interface Message<T = Task> {
  readonly record: SQSRecord;
  readonly task: T;
}
type Visit = Message<Exclude<Task, { sweep: true }>>;

/** Works through a batch with one run for each stack, and hands back the messages that must come again. */
export async function watch(
  records: readonly SQSRecord[],
  context: Context,
  deadline: Deadline,
): Promise<SQSBatchResponse> {
  const failed: SQSRecord[] = [];
  const attempt = async (messages: readonly Message[], work: () => Promise<boolean>): Promise<void> => {
    const done = await work().catch((error) => {
      context.journal.log({ message: "left for a retry", messages: messages.length, ...skipFor(error) });
      return false;
    });
    if (!done) failed.push(...messages.map(({ record }) => record));
  };

  const { sweeps, launches, visits } = sort(records, context);
  if (sweeps.length > 0) await attempt(sweeps, () => sweep(context, deadline));
  for (const [group, messages] of launches) {
    await attempt(messages, async () => {
      const stackId = await stackOfGroup(group, context.connect(deadline.signal));
      if (stackId) visits.set(stackId, [...(visits.get(stackId) ?? []), ...messages]);
      return true;
    });
  }
  await pMap(visits, ([stackId, messages]) => attempt(messages, () => visit(stackId, messages, context, deadline)), {
    concurrency: STACKS_AT_ONCE,
  });

  await bringForward(failed, context, deadline);
  return { batchItemFailures: failed.map(({ messageId }) => ({ itemIdentifier: messageId })) };
}

function sort(
  records: readonly SQSRecord[],
  { journal }: Context,
): { sweeps: Message[]; launches: Map<string, Visit[]>; visits: Map<string, Visit[]> } {
  const sweeps: Message[] = [];
  const launches: [string, Visit][] = [];
  const visits: [string, Visit][] = [];
  for (const record of records) {
    const task = taskIn(record.body);
    if (!task) journal.log({ message: "dropped a message that asks for nothing", messageId: record.messageId });
    else if ("sweep" in task) sweeps.push({ record, task });
    else if ("group" in task) launches.push([task.group, { record, task }]);
    else visits.push([task.stackId, { record, task }]);
  }
  const byName = (pairs: [string, Visit][]): Map<string, Visit[]> =>
    new Map([...groupBy(pairs, ([name]) => name)].map(([name, all]) => [name, all.map(([, message]) => message)]));
  return { sweeps, launches: byName(launches), visits: byName(visits) };
}

async function sweep(context: Context, deadline: Deadline): Promise<boolean> {
  const ports = context.connect(deadline.signal);
  const stacks = await managedStacks(ports, context.installation);
  await ports.queue.send(stacks.map(({ id }) => ({ stackId: id })));
  context.journal.log({ message: "swept", queued: stacks.length });
  return true;
}

async function visit(
  stackId: string,
  messages: readonly Visit[],
  context: Context,
  deadline: Deadline,
): Promise<boolean> {
  if (deadline.signal.aborted) return false;
  const tasks = messages.map(({ task }) => task);
  const launches = launchesIn(tasks);
  const run = await reconcile({ stack: stackId, caller: "watcher", launches }, context, deadline);

  const attempts = Math.min(...messages.map(({ record }) => receiveCount(record)));
  const retry = isUnfinished(run) || (met(run, "denied") && attempts < ATTEMPTS_WHEN_DENIED);
  const { queue } = context.connect(deadline.grace());
  await queue.send(descendantsOf(run, tasks));

  const look = Math.min(...tasks.map((task) => task.look ?? 0));
  if (!retry && (look === 0 ? wantsSecondLook(run) : look < MAX_LOOKS && hasWritten(run))) {
    const places = launches ? [...launches].map(([group, instanceIds]) => ({ group, instanceIds })) : [{ stackId }];
    await queue.send(
      places.map((place) => ({ ...place, look: look + 1 })),
      SECOND_LOOK_SECONDS,
    );
  }
  return !retry;
}

/** The instances to tag, unless one of the tasks asks for the whole stack. */
function launchesIn(tasks: readonly Visit["task"][]): Launches | undefined {
  const launches = tasks.filter((task) => "group" in task);
  if (launches.length < tasks.length) return undefined;
  const byGroup = [...groupBy(launches, ({ group }) => group)];
  return new Map(byGroup.map(([group, all]) => [group, unique(all.flatMap(({ instanceIds }) => instanceIds))]));
}

/** Nested stacks settle before their root and remove nothing until it has, so the root passes the word down. */
function descendantsOf({ lineage, mandate, report }: Run, tasks: readonly Visit["task"][]): FollowUp[] {
  const isRoot = lineage?.length === 1;
  const asked = tasks.some((task) => "stackId" in task && (task.descend || (task.settled && isRoot)));
  if (!asked || !lineage || !hasSettled(lineage)) return [];
  return [
    ...report.nestedStackIds.map((stackId) => ({ stackId, descend: true })),
    ...(mandate?.managedDescendants ?? []).map((stackId) => ({ stackId })),
  ];
}

/** The queue would otherwise hide a failed message for six times the function's timeout. */
async function bringForward(failed: readonly SQSRecord[], context: Context, deadline: Deadline): Promise<void> {
  const retries = failed.map((record) => ({
    receiptHandle: record.receiptHandle,
    afterSeconds: Math.min(RETRY.firstSeconds * 2 ** (receiveCount(record) - 1), RETRY.atMostSeconds),
  }));
  try {
    await context.connect(deadline.grace()).queue.retry(retries);
  } catch (error) {
    context.journal.log({ message: "retries wait for the visibility timeout", ...skipFor(error) });
  }
}

function receiveCount({ attributes }: SQSRecord): number {
  return Number(attributes?.ApproximateReceiveCount ?? 1);
}
