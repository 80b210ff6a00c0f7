import type { Given, Memory } from "../model/ledger.ts";
import { givenAfter, type Moment } from "../plan/memory.ts";
import { withLegibleKeys } from "../plan/own-keys.ts";
import { type Sources, valuesGiven, type Wanted, wantedFor } from "../plan/wanted.ts";
import type { Declaration } from "./declaration.ts";
import type { Found } from "./discover.ts";

/** What a declared resource asks for itself and for its children. */
export interface Wishes {
  readonly itself: Wanted;
  readonly children: Wanted;
  readonly ownKeys: readonly string[];
  /** The values that it is given, and lately was. */
  readonly given: readonly Given[];
  /** The values that may be replaced on it and its children: those, and the stack's. */
  readonly replaceable: readonly Given[];
}

/** What the ledger knows of a resource, and of its stack. */
interface Past extends Pick<Memory, "given" | "wrote"> {
  readonly stackGiven: readonly Given[];
}

export function wishesOf(
  { resource, thing }: Found,
  { stack, settings }: Declaration,
  past: Past,
  moment: Moment,
): Wishes {
  const isFromElsewhere = (key: string, value: string): boolean =>
    settings.resourceTags.get(resource.logicalId)?.get(key) === value ||
    [...past.stackGiven, ...past.wrote].some((entry) => entry.key === key && entry.value === value);
  const own = withLegibleKeys(resource.own, thing?.tags, isFromElsewhere);
  const sources: Sources = { ...resource, own, stackTags: stack.tags, settings, live: thing?.tags };
  const { itself, children } = wantedFor(sources);
  const given = givenAfter(past.given, valuesGiven(sources, itself), moment);
  return { itself, children, ownKeys: [...own.known.keys()], given, replaceable: [...given, ...past.stackGiven] };
}

/** To untag is to want nothing but what is CloudFormation's. */
export function withdrawn(wishes: Wishes): Wishes {
  const { itself, ownKeys } = wishes;
  const own = new Map([...itself.tags].filter(([key]) => ownKeys.includes(key)));
  return { ...wishes, itself: { ...itself, tags: own }, children: { tags: new Map(), unsure: [] }, replaceable: [] };
}
