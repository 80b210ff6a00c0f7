import { groupBy, present } from "../model/collections.ts";
import type { EffectiveSettings } from "../model/effective-settings.ts";
import { mayMatchAny } from "../model/garbled.ts";
import type { Installation } from "../model/installation.ts";
import type { Given, Written } from "../model/ledger.ts";
import { serviceOfLookup } from "../model/lookups.ts";
import { SWITCH_TAG } from "../model/names.ts";
import { matchesAny } from "../model/patterns.ts";
import type { Skip, State, TagReport } from "../model/report.ts";
import { isReserved, keyIdentity, MAX_TAGS, ruleBroken } from "../model/service-rules.ts";
import { type Decision, decide, type Origin, type Phase } from "./decide.ts";
import { type Holder, holdBack } from "./hold-back.ts";
import { SOURCES, type Want, type Wanted } from "./wanted.ts";

/** A thing, and all that bears on its tags. */
export interface Subject extends Holder {
  readonly wanted: Wanted;
  readonly wrote: readonly Written[];
  readonly given: readonly Given[];
}

export interface Policy {
  readonly installation: Installation;
  readonly settings: Pick<EffectiveSettings, "excludeTagKeys" | "forceTagKeys">;
  readonly phase: Phase;
  /** Keys on which a person has asked us to replace anyone's value. */
  readonly overwrite: readonly string[];
}

/** How each tag that concerns us stands on one thing, and what to do about it. */
export function planThing(subject: Subject, policy: Policy): TagReport[] {
  const reports = present(slotsOf(subject, policy).map((slot) => planKey(slot, subject, policy)));
  return withinLimit(reports, subject);
}

/** A key as the thing's service sees it. */
interface Slot {
  readonly key: string;
  readonly want?: Want;
  /** Its spelling on the thing. */
  readonly liveKey?: string;
  /** Another spelling that is wanted just as much. */
  readonly rival?: string;
}

/** The rank of an excluded spelling: it gives way to any other, and clashes with none. */
const EXCLUDED = -1;

function slotsOf({ thing, wanted }: Subject, { settings }: Policy): Slot[] {
  const identity = keyIdentity(thing.type);
  const liveKeys = new Map([...thing.tags.keys()].map((key) => [identity(key), key]));
  const rank = ([key, { source }]: [string, Want]): number =>
    source !== "own" && matchesAny(settings.excludeTagKeys, key) ? EXCLUDED : SOURCES.indexOf(source);

  const slots = [...groupBy(wanted.tags, ([key]) => identity(key))].flatMap(([id, spellings]) => {
    const top = Math.max(...spellings.map(rank));
    const winners = top === EXCLUDED ? [spellings[0]] : spellings.filter((spelling) => rank(spelling) === top);
    return winners.map(([key, want]): Slot => {
      const rival = winners.find(([other]) => other !== key)?.[0];
      return { key, want, rival, liveKey: thing.tags.has(key) ? key : liveKeys.get(id) };
    });
  });
  const taken = new Set(slots.map((slot) => slot.liveKey));
  const unwanted = [...thing.tags.keys()].filter((key) => !taken.has(key) && key !== SWITCH_TAG.key);
  return [...slots, ...unwanted.map((key) => ({ key, liveKey: key }))];
}

function planKey(slot: Slot, subject: Subject, policy: Policy): TagReport | undefined {
  const { key, want, liveKey, rival } = slot;
  const live = liveKey === undefined ? undefined : subject.thing.tags.get(liveKey);
  const misspelt = liveKey !== undefined && liveKey !== key;
  const report = (state: State, skip?: Skip): TagReport => ({
    key,
    state,
    wanted: want?.value,
    live,
    ...(misspelt && { liveKey }),
    ...(skip && { skip }),
  });

  const excluded = matchesAny(policy.settings.excludeTagKeys, key);
  const isOwn = want?.source === "own" && !subject.isChild;
  const wanted = excluded ? undefined : want?.value;
  if (live !== undefined && live === wanted && !misspelt) {
    return report("right", want?.overridesMetadata ? { reason: "overridden" } : undefined);
  }

  const found = live === undefined ? undefined : { value: live, misspelt, origin: originOf(key, live, subject) };
  if (!want && found?.origin === "foreign") return undefined;
  const mayBeOwn = isOwn || ((!want || excluded) && mayMatchAny(subject.wanted.unsure, key));
  if (excluded && (mayBeOwn || found?.origin !== "ours")) return report("excluded", { reason: "excluded-key" });

  const held = holdBack(key, subject, policy.installation, policy.settings.forceTagKeys);
  if (held) return report("held-back", held);
  if (want ? !excluded && wanted === undefined : mayBeOwn) return report("unknown", { reason: "unresolved" });

  const asItIs = live === undefined ? "missing" : found?.origin === "foreign" ? "conflict" : "stale";
  if (isOwn) return live === wanted ? report("right") : report(asItIs, { reason: "own-tag" });
  if (rival !== undefined) return report(asItIs, { reason: "case-clash", detail: `${key} and ${rival} are one key` });

  const overwritten = found?.origin === "foreign" && live !== wanted && policy.overwrite.includes(key);
  const decision = decide({ wanted, live: overwritten ? { ...found, origin: "given" } : found, phase: policy.phase });
  return carryOut(decision, { ...report(asItIs), wanted }, subject);
}

function carryOut(decision: Decision, tag: TagReport, { thing, isChild }: Subject): TagReport {
  if (decision.do === "keep") return { ...tag, state: "right" };
  if (decision.do === "skip") {
    const ownName = decision.why === "conflict" && isChild && tag.key === "Name";
    return ownName
      ? { ...tag, state: "excluded", skip: { reason: "own-name" } }
      : { ...tag, skip: { reason: decision.why } };
  }
  const rule = tag.wanted === undefined ? undefined : ruleBroken(serviceOfLookup(thing.via), tag.key, tag.wanted);
  return rule ? { ...tag, skip: { reason: "invalid", detail: rule } } : { ...tag, change: decision.do };
}

function originOf(key: string, value: string, { thing, wrote, given }: Subject): Origin {
  const identity = keyIdentity(thing.type);
  const isIt = (entry: Given): boolean => entry.value === value && identity(entry.key) === identity(key);
  if (wrote.some(isIt)) return "ours";
  return given.some(isIt) ? "given" : "foreign";
}

/** Removals come first, so they make room. Additions past the limit are skipped, and the rest go on. */
function withinLimit(reports: TagReport[], { thing }: Subject): TagReport[] {
  const count = (test: (tag: TagReport) => boolean): number => reports.filter(test).length;
  const used = [...thing.tags.keys()].filter((key) => !isReserved(key)).length;
  const room = MAX_TAGS - used + count((tag) => tag.change === "remove");
  const roomOnceSettled = room + count((tag) => tag.skip?.reason === "unsettled" && tag.wanted === undefined);

  let additions = 0;
  return reports.map((tag) => {
    if (tag.change !== "add" || ++additions <= room) return tag;
    return { ...tag, change: undefined, skip: { reason: additions <= roomOnceSettled ? "unsettled" : "tag-limit" } };
  });
}
