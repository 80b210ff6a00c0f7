import { groupBy } from "../model/collections.ts";
import type { Given, Memory, Written } from "../model/ledger.ts";
import type { TagReport } from "../model/report.ts";
import { keyIdentity } from "../model/service-rules.ts";
import type { GivenTags, Tags } from "../model/tags.ts";
import type { Thing } from "../model/thing.ts";

const DAY_MS = 86_400_000;

/** A read this long after a write is trusted to show it. */
const READ_LAG_MS = 120_000;
/** Records in use are saved again this often, so that only those of vanished things expire. */
const REFRESH_MS = 30 * DAY_MS;

const FORMER_VALUES = { keptForMs: 30 * DAY_MS, perKey: 10, inAll: 200 };

export interface Moment {
  readonly now: number;
  /** Until the stack has settled, nothing is forgotten. */
  readonly settled: boolean;
}

/** The values given now, and those given recently. */
export function givenAfter(before: readonly Given[], current: readonly GivenTags[], { now, settled }: Moment): Given[] {
  const byPair = new Map<string, Given>();
  for (const [key, value] of current.flatMap((tags) => [...tags])) {
    if (value !== undefined) byPair.set(pairOf({ key, value }), { key, value });
  }
  // Sorted, because AWS lists tags in no fixed order, and a new order is no reason to save the record.
  const given = [...byPair].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, entry]) => entry);
  const former = before
    .filter((entry) => !byPair.has(pairOf(entry)))
    .map((entry) => ({ ...entry, until: entry.until ?? now }))
    .sort((a, b) => b.until - a.until);
  return [...given, ...(settled ? recent(former, now) : former)];
}

function recent(newestFirst: readonly Required<Given>[], now: number): Given[] {
  const young = newestFirst.filter(({ until }) => now - until < FORMER_VALUES.keptForMs);
  const byKey = groupBy(young, ({ key }) => key);
  const kept = new Set([...byKey.values()].flatMap((values) => values.slice(0, FORMER_VALUES.perKey)));
  return young.filter((entry) => kept.has(entry)).slice(0, FORMER_VALUES.inAll);
}

/** What we wrote, less what a trustworthy read shows to be gone, and less keys that are now CloudFormation's. */
export function stillOurs(
  wrote: readonly Written[],
  thing: Thing,
  ownKeys: readonly string[],
  { now, settled }: Moment,
): readonly Written[] {
  if (!settled) return wrote;
  const identity = keyIdentity(thing.type);
  const own = new Set(ownKeys.map(identity));
  const isLive = liveTest(thing);
  return wrote.filter((entry) => now - entry.at < READ_LAG_MS || (isLive(entry) && !own.has(identity(entry.key))));
}

/** A write so recent that the read may have missed it. */
export function hasUnseenWrite(wrote: readonly Written[], thing: Thing, now: number): boolean {
  const young = wrote.filter(({ at }) => now - at < READ_LAG_MS);
  return young.length > 0 && !young.every(liveTest(thing));
}

export function withWrites(wrote: readonly Written[], writes: Tags, now: number): Written[] {
  const earlier = wrote.filter(({ key, value }) => writes.get(key) !== value);
  return [...earlier, ...[...writes].map(([key, value]) => ({ key, value, at: now }))];
}

export function withoutReplaced(wrote: readonly Written[], writes: readonly TagReport[]): Written[] {
  return wrote.filter(
    (entry) => !writes.some(({ key, liveKey = key, live }) => entry.key === liveKey && entry.value === live),
  );
}

export function needsSaving(before: Memory | undefined, after: Memory): boolean {
  if (!before) return true;
  const content = ({ stackId, declared, wrote, given }: Memory): string =>
    JSON.stringify([stackId, declared, wrote.map(pairOf), given.map((entry) => [pairOf(entry), entry.until])]);
  return after.savedAt - before.savedAt > REFRESH_MS || content(before) !== content(after);
}

function liveTest({ type, tags }: Thing): (entry: Written) => boolean {
  const identity = keyIdentity(type);
  const live = new Set([...tags].map(([key, value]) => pairOf({ key: identity(key), value })));
  return ({ key, value }) => live.has(pairOf({ key: identity(key), value }));
}

function pairOf({ key, value }: { key: string; value: string }): string {
  return `${key.length}:${key}${value}`;
}
