import { setTimeout as sleep } from "node:timers/promises";
import { functions, settled } from "../test/moto/support/functions.ts";
import { isTagWrite } from "../test/moto/support/proxy.ts";
import type { StandIn } from "../test/moto/support/stand-in.ts";
import { ms, type Row, times } from "./measure.ts";
import { addresses, inAccount, instances, roles, someTags } from "./workloads.ts";

async function count(account: StandIn, work: () => Promise<unknown>) {
  account.proxy.calls.length = 0;
  await work();
  const calls = account.proxy.calls.filter(({ service }) => service !== "response");
  const writes = calls.filter(({ action }) => !/^(Describe|Get|List|BatchGet)/i.test(action));
  return {
    all: calls.length,
    ec2: calls.filter(({ service }) => service === "ec2").length,
    tagWrites: calls.filter(isTagWrite).length,
    writes: writes.length,
  };
}

export async function callCounts(dist: string): Promise<Row[]> {
  const tags = someTags(3);
  /** The declared resources carry their tags, as CloudFormation leaves instances. Counts a deploy, then its event. */
  const deploy = (resources, isTagged = true) =>
    inAccount(async (account) => {
      for (const { physicalId, properties } of isTagged ? resources : []) {
        const own = properties?.Tags.map(({ Key, Value }) => [Key, Value]) ?? [];
        account.tags.set(physicalId, new Map([...Object.entries(tags), ...own]));
      }
      const stack = account.addStack({ name: "web", status: "CREATE_IN_PROGRESS", tags, tagger: {}, resources });
      const first = await count(account, () => functions(dist, account).tagger(stack));
      stack.status = "CREATE_COMPLETE";
      return { ...first, again: await count(account, () => functions(dist, account).watcher([settled(stack)])) };
    });

  const plain = await deploy(instances(50));
  const named = await deploy(
    instances(50).map((it) => ({ ...it, properties: { Tags: [{ Key: "Name", Value: it.logicalId }] } })),
  );
  const eips = await deploy(addresses(50), false);
  const [top, nested] = await inAccount(async (account) => {
    const root = account.addStack({ name: "root", tags });
    const child = account.addStack({ name: "child", tags, parentId: root.id });
    const eventOf = (stack) => count(account, () => functions(dist, account).watcher([settled(stack)]));
    return [await eventOf(root), await eventOf(child)];
  });

  return [
    {
      work: "50 instances: 50 volumes and 50 interfaces",
      reference: "Cloud Custodian: 104 EC2 calls; 6 with fixed tags",
      measured: `${plain.ec2} EC2 calls, ${plain.tagWrites} a write; ${plain.all} in all`,
      goal: "3, 1; 25",
      holds: plain.ec2 <= 3 && plain.tagWrites === 1 && plain.all <= 25,
    },
    {
      work: "the same, each with its own `Name`",
      reference: "floor: 50 writes",
      measured: `${named.tagWrites} writes`,
      goal: "50",
      holds: named.tagWrites === 50,
    },
    {
      work: "50 EIPs",
      reference: "floor: 2 EC2 calls",
      measured: `${eips.ec2} EC2 calls`,
      goal: "2",
      holds: eips.ec2 === 2,
    },
    {
      work: "50 instances, nothing changed",
      reference: "",
      measured: `${plain.again.tagWrites} tag writes; ${plain.again.all} calls`,
      goal: "no tag write",
      holds: plain.again.tagWrites === 0,
    },
    {
      work: "an unmanaged stack's event; with one ancestor",
      reference: "",
      measured: `${top.all} reads; ${nested.all}; ${top.writes + nested.writes} writes`,
      goal: "3; 5; 0",
      holds: top.all <= 3 && nested.all <= 5 && top.writes + nested.writes === 0,
    },
  ];
}

const IAM = { latencyMs: 100, callsPerSecond: 20, roles: 200 };

export async function throttledRoles(dist: string): Promise<Row[]> {
  return inAccount(async (account) => {
    let [tokens, refilledAt, throttled] = [IAM.callsPerSecond, performance.now(), 0];
    account.proxy.interfere = async (call) => {
      if (call.service !== "iam") return account.answer(call);
      const now = performance.now();
      tokens = Math.min(IAM.callsPerSecond, tokens + ((now - refilledAt) / 1000) * IAM.callsPerSecond);
      refilledAt = now;
      const allowed = tokens >= 1;
      if (allowed) tokens--;
      else throttled++;
      await sleep(IAM.latencyMs);
      return allowed ? account.answer(call) : "throttle";
    };
    const stack = account.addStack({ name: "roles", tags: someTags(3), tagger: {}, resources: roles(IAM.roles) });
    const { handlerMs } = await functions(dist, account).tagger(stack, { timeoutMs: 120_000 });

    const calls = 2 * IAM.roles;
    // The first second's calls are there to be had at once.
    const floorMs = (calls / IAM.callsPerSecond - 1) * 1000;
    const ratio = handlerMs / floorMs;
    const lost = IAM.roles - account.tags.size;
    return [
      {
        work: `${IAM.roles} roles, ${IAM.latencyMs} ms a call, ${IAM.callsPerSecond} calls a second`,
        reference: `by arithmetic: floor ${ms(floorMs)}, one at a time ${ms(calls * IAM.latencyMs)}`,
        measured: `${ms(handlerMs)}, ${times(ratio)} the floor; ${throttled} throttled, ${lost} lost`,
        goal: "1.2×; none lost",
        holds: ratio <= 1.2 && lost === 0,
      },
    ];
  });
}
