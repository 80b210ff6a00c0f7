import type { Context, Deadline } from "../../src/app/context.ts";
import type { Edit, Ports, Things, Unwritten } from "../../src/app/ports.ts";
import { Fault, skipFor } from "../../src/model/report.ts";
import type { Mishap } from "./history.ts";
import type { Oracle } from "./oracle.ts";
import { installation } from "./spec.ts";
import { clock, type Thing, type World } from "./world.ts";

export interface Account {
  readonly world: World;
  readonly oracle: Oracle;
  readonly ports: Omit<Ports, "things">;
}

const signal = new AbortController().signal;
const WORK_MS = 105_000;

/** One invocation of a function: the ports that it gets, and what goes wrong behind them. */
export class Invocation {
  crashed = false;
  /** A call failed, a read was stale or the stack moved, so it may have missed something. */
  private disturbed = false;
  private calls = 0;
  private hasRecorded = false;

  readonly deadline: Deadline = { signal, at: clock.now + WORK_MS, grace: () => signal };
  readonly context: Context;

  constructor(
    private readonly account: Account,
    private readonly caller: "tagger" | "watcher",
    private readonly mishap: Mishap = {},
    private readonly overtake?: () => Promise<void>,
  ) {
    const { ports, oracle, world } = account;
    const ledger: Ports["ledger"] = {
      ...ports.ledger,
      remember: (memories) => {
        this.hasRecorded = true;
        if (mishap.fault) oracle.mayNotGetToWrite(memories);
        return ports.ledger.remember(memories);
      },
      release: (stackId, lease, result) => {
        const stack = world.stacks.get(stackId);
        if (stack && result && !this.disturbed) oracle.sawAllOf(stack);
        return ports.ledger.release(stackId, lease, result);
      },
    };
    const connected: Ports = {
      stacks: this.fallible(ports.stacks),
      queue: this.fallible(ports.queue),
      ledger: this.fallible(ledger),
      things: { ...this.fallible(this.reads()), write: (edits) => this.write(edits) },
    };
    this.context = { installation, connect: () => connected, journal: { log() {}, count() {} } };
  }

  private fallible<Port extends object>(port: Port): Port {
    if (!this.mishap.fault && this.mishap.overtakenAt === undefined) return port;
    const methods = Object.entries(port).map(([name, method]) => [
      name,
      (...input: unknown[]) => this.call(() => method(...input), name === "remember"),
    ]);
    return Object.fromEntries(methods);
  }

  private async call<T>(effect: () => T | Promise<T>, isPastReading: boolean): Promise<T> {
    const { fault, overtakenAt } = this.mishap;
    const call = this.calls++;
    // Between a run's last read and its writes there is a window that no design closes.
    if (call === overtakenAt && !isPastReading && !this.hasRecorded && !this.crashed) {
      this.disturbed = true;
      await this.overtake?.();
    }
    if (this.crashed) throw new Fault("failed");
    if (call !== fault?.call) return effect();
    this.disturbed = true;
    this.crashed = fault.kind === "crash";
    if (fault.afterEffect) await effect();
    throw new Fault("failed");
  }

  private reads(): Omit<Things, "write"> {
    const { things } = this.account.world;
    return {
      lookUp: async (lookup, ids) => {
        const sightings = ids.flatMap((id) => this.sight(things.get(id), lookup !== "groupWithoutMembers"));
        return new Map(sightings.map((sighting) => [sighting.id, [sighting]]));
      },
      groupsOf: async (ids) =>
        new Map(
          ids.flatMap((id) => {
            const parent = things.get(id)?.resource?.thing;
            return parent?.kind === "Group" ? [[id, parent.id]] : [];
          }),
        ),
      tagsOfGroup: async (id) => this.sight(things.get(id), false)[0]?.tags ?? new Map(),
      backupSelections: async () => [],
    };
  }

  private sight(thing: Thing | undefined, withMembers: boolean) {
    if (!thing) return [];
    const asOf = clock.now - (thing.kind === "Role" ? 0 : (this.mishap.lag ?? 0) * 1000);
    const seen = thing.tagsAt(asOf);
    if (seen !== thing.tags) this.disturbed = true;
    if (!seen) return [];
    // Nothing tells the engine that a read has missed one of CloudFormation's writes.
    if (thing.retaggedByStackAt > asOf) this.account.oracle.leftToSweep.add(thing.resource?.stack);

    const tags = new Map([...seen.values()].map(({ key, value }) => [key, value]));
    if (thing.resource && (thing.kind === "Server" || thing.kind === "Group")) {
      tags.set("aws:cloudformation:stack-id", thing.resource.stackIdTag);
      tags.set("aws:cloudformation:logical-id", thing.resource.logicalId);
    }
    const children = thing.children.map(({ id }) => id);
    const links =
      thing.kind === "Group"
        ? { groupInstances: withMembers ? children : undefined }
        : { launchVolumes: children, primaryInterface: [], spotRequest: [] };
    return [{ id: thing.id, tags, links }];
  }

  /** A thing's removals and its additions are two calls, and either can fail. */
  private async write(edits: readonly Edit[]): Promise<Unwritten[]> {
    const { world, oracle } = this.account;
    const unwritten: Unwritten[] = [];
    for (const edit of edits) {
      const thing = world.things.get(edit.thing.id);
      if (thing) oracle.judge(thing, edit, this.caller);
      for (const action of ["remove", "set"] as const) {
        if (edit[action].size === 0) continue;
        await this.call(() => carryOut(thing, edit, action), true).catch((error) => {
          for (const key of edit[action].keys()) unwritten.push({ thing: edit.thing, key, skip: skipFor(error) });
        });
      }
    }
    return unwritten;
  }
}

function carryOut(thing: Thing | undefined, edit: Edit, action: "remove" | "set") {
  if (!thing) throw new Fault("not-found");
  for (const [key, value] of edit[action]) {
    if (action === "set") thing.write("us", key, value);
    // IAM removes by key; the others only on a match.
    else if (thing.kind === "Role" || thing.tag(key)?.value === value) thing.write("us", key, undefined);
  }
}
