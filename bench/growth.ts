import { functions, invoke, launched, queued, SWEEP, settled } from "../test/moto/support/functions.ts";
import { resource } from "../test/moto/support/seed.ts";
import { nodesOf, type StandIn } from "../test/moto/support/stand-in.ts";
import { many, mib, ms, type Row, race, times } from "./measure.ts";
import { bareHandler, group, inAccount, instances, someTags } from "./workloads.ts";

const ROUNDS = 3;
const LONG = { timeoutMs: 300_000 };
const MANAGED = { "tag-propagator": "enabled" };

type Workload = (account: StandIn, size: number) => Promise<() => Promise<{ handlerMs: number; peakKiB: number }>>;

/** Runs a workload at a size and at ten times that. Memory is what it takes beyond an idle Node. */
export async function tenfold(work: string, size: number, idleKiB: number, prepare: Workload): Promise<Row> {
  const at = (n: number) => () =>
    inAccount(async (account) => {
      const run = await prepare(account, n);
      account.proxy.calls.length = 0;
      return { ...(await run()), calls: account.proxy.calls.length };
    });
  const [small, large] = await race(ROUNDS, at(size), at(10 * size));
  const [time, memory, calls] = [
    large.handlerMs / small.handlerMs,
    (large.peakKiB - idleKiB) / (small.peakKiB - idleKiB),
    large.calls / small.calls,
  ];
  const figures = (run) => `${ms(run.handlerMs)}, ${mib(run.peakKiB)}, ${run.calls} calls`;
  return {
    work: work.replace("#", `${size} → ${(10 * size).toLocaleString("en")}`),
    reference: figures(small),
    measured: `${figures(large)}: ${[time, memory, calls].map(times).join(", ")}`,
    goal: "12× each",
    holds: Math.max(time, memory, calls) <= 12,
  };
}

export async function idleNodeKiB(dist: string) {
  return (await invoke(bareHandler(dist), {})).peakKiB;
}

export function addStacks(account: StandIn, count: number) {
  const tags = { ...someTags(3), ...MANAGED };
  return many(count, (n) => account.addStack({ name: `stack-${n}`, tags, resources: instances(2, `s${n}-`) }));
}

export async function growth(dist: string): Promise<Row[]> {
  const idle = await idleNodeKiB(dist);
  const stackWith = (account, resources, tags = 10) =>
    account.addStack({ name: "web", tags: someTags(tags), tagger: {}, resources });
  const watch = (account, messages) => async () => {
    const run = await functions(dist, account).watcher(messages, LONG);
    if (run.results.some(({ batchItemFailures }) => batchItemFailures.length > 0))
      throw new Error(`The watcher did not finish:\n${run.output.slice(-1000)}`);
    return run;
  };

  const workloads: [string, number, Workload][] = [
    [
      "tagger, # instances",
      49,
      async (account, n) => () => functions(dist, account).tagger(stackWith(account, instances(n))),
    ],
    [
      "tagger, 100 instances, # tags",
      5,
      async (account, n) => () => functions(dist, account).tagger(stackWith(account, instances(100), n)),
    ],
    [
      "stack event, # new nodes, 10 tags",
      500,
      async (account, n) => watch(account, [settled(stackWith(account, group(n)))]),
    ],
    [
      "stack event, # tagged nodes",
      500,
      async (account, n) => {
        const run = watch(account, [settled(stackWith(account, group(n)))]);
        await run();
        return run;
      },
    ],
    [
      "launch burst, # instances",
      500,
      async (account, n) => {
        const { id } = stackWith(account, group(n));
        account.tags.set(`nodes-${n}`, new Map([["aws:cloudformation:stack-id", id]]));
        return watch(
          account,
          nodesOf(`nodes-${n}`).map((instanceId) => launched(`nodes-${n}`, instanceId)),
        );
      },
    ],
    [
      "the runs of # nested stacks of one root",
      49,
      async (account, n) => {
        const root = stackWith(account, []);
        const nested = addStacks(account, n).map((stack) => Object.assign(stack, { parentId: root.id }));
        root.resources = nested.map(({ id }, index) => resource(`Nested${index}`, "CloudFormation::Stack", id));
        return watch(account, nested.map(settled));
      },
    ],
    [
      "sweep, # stacks",
      50,
      async (account, n) => {
        addStacks(account, n);
        return watch(account, [SWEEP]);
      },
    ],
    [
      "the sweep's # runs",
      50,
      async (account, n) => {
        addStacks(account, n);
        await watch(account, [SWEEP])();
        return watch(account, queued(account));
      },
    ],
  ];
  const rows = [];
  for (const [work, size, prepare] of workloads) rows.push(await tenfold(work, size, idle, prepare));
  return rows;
}
