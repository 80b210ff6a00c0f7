import type { Edit } from "../../src/app/ports.ts";
import type { Memory } from "../../src/model/ledger.ts";
import { CONTROLLER_KEY } from "./history.ts";
import {
  excludesKey,
  excludesThing,
  givenTo,
  isChild,
  isManaged,
  isOptedOut,
  mayBeManaged,
  possibleSpecsOf,
  specsOf,
  type Wish,
  wishesFor,
} from "./wishes.ts";
import { clock, isAtRest, type Resource, type Stack, type Tag, type Thing, type World } from "./world.ts";

const READ_LAG_MS = 120_000;

const pairOn = (thing: Thing, key: string, value: string | undefined) => `${thing.identity(key)}=${value}`;

const isRolledBack = (stack: Stack) => (stack.parent ?? stack).status.includes("ROLLBACK");

function entryOf<K, V>(map: Map<K, V>, key: K, Empty: new () => NoInfer<V>): V {
  if (!map.has(key)) map.set(key, new Empty());
  return map.get(key) as V;
}

/** Judges every write as it is made, by who really wrote what was there. */
export class Oracle {
  /** The engine catches what its ports throw, so broken promises are collected here. */
  readonly broken: string[] = [];
  /** Stacks in which something happened of which no event tells, so that only the sweep can put it right. */
  readonly leftToSweep = new Set<Stack | undefined>();
  writes = 0;
  /** Stacks whose management a rollback ended, with the time that update began. */
  readonly lastRuns = new Map<Stack, number>();
  /** Stacks that were managed in a deploy of whose end the watcher has not heard. */
  private readonly unheard = new Set<Stack>();

  /** `key=value` pairs that we wrote, or were stopped from writing, and when. */
  private readonly claims = new Map<Thing, Map<string, number>>();
  /** Tags that a stack or a resource's template has ever given; and those given while a run was looking. */
  private readonly given = new Map<Stack | Resource, Set<string>>();
  private readonly shown = new Map<Resource, Set<string>>();

  constructor(
    private readonly world: World,
    private readonly ledger: ReadonlyMap<string, Memory>,
  ) {}

  judge(thing: Thing, { thing: seen, remove, set }: Edit, caller: "tagger" | "watcher") {
    const stack = thing.resource?.stack;
    const demand = (holds: unknown, promise: string) => {
      if (!holds)
        this.broken.push(`${promise}: ${thing.id} -${JSON.stringify([...remove])} +${JSON.stringify([...set])}`);
    };
    this.writes++;
    if (!stack) return demand(false, "touched a thing of no stack's");
    const possible = possibleSpecsOf(stack);
    const settled = isAtRest(stack);
    demand(mayBeManaged(stack) || this.mayGetLastRun(stack), "touched an unmanaged stack");
    demand(!isOptedOut(specsOf(stack)), "touched a stack that opted out");
    demand(!possible.every((specs) => excludesThing(specs, thing)), "touched an excluded resource");

    for (const key of [...remove.keys(), ...set.keys()]) {
      const old = thing.tag(key);
      // An own tag with a computed key can be known only by being there.
      const isThere = old?.by === "stack" && seen.tags.get(old.key) === old.value;
      const isOwn = ({ own, hidden, value }: Wish) => own && (!hidden || (isThere && old.value === value));
      demand(!wishesFor(thing, specsOf(stack), key).some(isOwn), "touched one of the resource's own tags");
      demand(key !== CONTROLLER_KEY || !isChild(thing), "touched a controller's key on a child");
      // Until a read has shown that our old value is gone, it may still be there.
      if (old && this.passesForOurs(thing, old)) this.claim(thing, key, old.value);
    }
    for (const [key, value] of remove) {
      const old = thing.tag(key);
      const isRespelt = [...set.keys()].some((other) => thing.identity(other) === thing.identity(key));
      demand(settled, "removed a tag before the stack settled");
      if (isRespelt || !old || (old.value !== value && thing.kind !== "Role")) continue;
      demand(this.passesForOurs(thing, old), "removed someone else's tag");
      demand(
        !isManaged(specsOf(stack)) || wishesFor(thing, specsOf(stack), key).every(({ hidden }) => hidden),
        "removed a wanted tag",
      );
    }
    for (const [key, value] of set) {
      const old = thing.tag(key);
      const recorded = this.recordOf(thing)?.wrote.some((entry) => entry.key === key && entry.value === value);
      demand(recorded, "wrote a tag without its record");
      demand(this.wasGiven(thing, key, value), "wrote a value that the stack never gave");
      demand(!possible.every((specs) => excludesKey(specs, key)), "wrote an excluded key");
      if (old && old.value !== value) {
        demand(this.passesForOurs(thing, old) || this.wasGiven(thing, key, old.value), "changed someone else's tag");
        demand(settled || caller === "tagger" || !seen.tags.has(old.key), "the watcher changed a tag in mid-update");
      }
      this.claim(thing, key, value);
    }
  }

  /**
   * The one exception to "other people's tags are safe", in its two halves. Whoever wrote it, a value may be
   * - changed or removed if it is indistinguishable from ours: we wrote that very value to that key on that thing, or
   *   had recorded it when the run failed, and no settled run has since had a trustworthy sight of it being gone;
   * - changed, never removed, if the stack itself has given that key that value (`wasGiven`).
   */
  private passesForOurs(thing: Thing, { key, value, by }: Tag) {
    return by === "us" || this.claims.get(thing)?.has(pairOn(thing, key, value));
  }

  private claim(thing: Thing, key: string, value: string) {
    entryOf(this.claims, thing, Map).set(pairOn(thing, key, value), clock.now);
  }

  wasGiven(thing: Thing, key: string, value: string) {
    const { resource } = thing;
    const pairs = [resource, resource?.stack].flatMap((giver) => [...((giver && this.given.get(giver)) ?? [])]);
    return pairs.some((pair) => pairOn(thing, ...(pair.split("=") as [string, string])) === pairOn(thing, key, value));
  }

  /** The engine has had the chance to learn that the stack gave this value. */
  wasShown(thing: Thing, { key, value }: Tag) {
    return thing.resource && this.shown.get(thing.resource)?.has(pairOn(thing, key, value));
  }

  private recordOf({ id, kind }: Thing) {
    return [...this.ledger].find(([key]) =>
      kind === "Role" || kind === "Group" ? key.endsWith(`/${id}`) : key === id,
    )?.[1];
  }

  /** Call whenever a stack's spec or a resource's live tags may have changed. */
  noteWhatIsGiven() {
    for (const stack of this.world.stacks.values()) {
      for (const specs of possibleSpecsOf(stack)) {
        const stackWide = [specs[0].tags, ...specs.map(({ settings }) => settings.tags)].flatMap(Object.entries);
        for (const [key, value] of stackWide) entryOf(this.given, stack, Set).add(`${key}=${value}`);
        for (const resource of stack.resources.values()) {
          const given = entryOf(this.given, resource, Set);
          for (const { key, value } of givenTo(resource.thing, specs)) given.add(`${key}=${value}`);
          // A computed own value is what the live resource holds, and a read of that may lag.
          for (const [key, { computed }] of Object.entries(specs[0].resources[resource.logicalId]?.own ?? {})) {
            for (const tag of computed ? resource.thing.heldSince(clock.now - READ_LAG_MS, key) : [])
              given.add(`${key}=${tag.value}`);
          }
        }
      }
    }
  }

  /** A stack has come to rest. `wasManaged` is about either side of the deploy. */
  noteSettling(stack: Stack, wasManaged: boolean) {
    if (wasManaged) this.unheard.add(stack);
    const specs = specsOf(stack);
    if (!isRolledBack(stack) || isManaged(specs) || isOptedOut(specs)) this.lastRuns.delete(stack);
    else if (wasManaged) this.lastRuns.set(stack, (stack.parent ?? stack).updatedAt);
  }

  /** An invocation that is going to fail has saved these records. */
  mayNotGetToWrite(memories: ReadonlyMap<string, Memory>) {
    for (const [record, { wrote }] of memories) {
      const thing = this.world.things.get(record.split("/").at(-1) as string);
      for (const { key, value, at } of wrote) {
        if (thing && at === clock.now) this.claim(thing, key, value);
      }
    }
  }

  /** The watcher has dealt with an event of this stack's. */
  heardFrom(stack: Stack) {
    if (isAtRest(stack) && !isRolledBack(stack)) this.unheard.delete(stack);
  }

  /** Until the watcher hears how a deploy ended, it cannot tell a later rollback from that deploy's own. */
  private mayGetLastRun(stack: Stack) {
    return isAtRest(stack) && (this.lastRuns.has(stack) || (this.unheard.has(stack) && isRolledBack(stack)));
  }

  /** A run has gone through the whole stack, undisturbed. */
  sawAllOf(stack: Stack) {
    const specs = specsOf(stack);
    if (!isAtRest(stack) || !isManaged(specs)) return;
    this.leftToSweep.delete(stack);
    for (const resource of stack.resources.values()) {
      if (excludesThing(specs, resource.thing)) continue;
      const shown = entryOf(this.shown, resource, Set);
      for (const { key, value, hidden } of givenTo(resource.thing, specs)) {
        if (!hidden) shown.add(pairOn(resource.thing, key, value));
      }
      for (const thing of resource.thing.withDescendants()) {
        const live = [...thing.tags.values()].map(({ key, value }) => pairOn(thing, key, value));
        for (const [pair, at] of this.claims.get(thing) ?? []) {
          if (clock.now - at >= READ_LAG_MS && !live.includes(pair)) this.claims.get(thing)?.delete(pair);
        }
      }
    }
  }
}
