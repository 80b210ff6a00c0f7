import { isPlumbing, kindOf } from "../model/catalog.ts";
import { type ChildName, childKinds } from "../model/children.ts";
import { groupBy, unique } from "../model/collections.ts";
import { namesResource } from "../model/effective-settings.ts";
import type { Lookup } from "../model/lookups.ts";
import { type Skip, type State, skipFor, stateOfUnread, type ThingReport } from "../model/report.ts";
import { locationOf } from "../model/stack.ts";
import { keyOf, type Sighting, type Thing } from "../model/thing.ts";
import type { Declaration, Declared } from "./declaration.ts";
import type { Sightings, Things } from "./ports.ts";

/** A declared resource, or something that AWS made for it. */
export interface Found {
  readonly key: string;
  readonly resource: Declared;
  /** Absent for a resource of which only the children are tagged. */
  readonly thing?: Thing;
  readonly child?: { readonly name: ChildName; readonly parent: Found };
}

export interface Discovery {
  /** Parents come before their children. */
  readonly found: readonly Found[];
  readonly unchecked: readonly ThingReport[];
}

/** Narrows a walk to these instances of these groups. */
export type Launches = ReadonlyMap<string, readonly string[]>;

interface Search extends Pick<Found, "resource" | "child"> {
  readonly type: string;
  readonly lookup: Lookup;
  readonly reference: string;
}

/** A group lists an instance before EC2 shows it. */
const TOO_NEW: Skip = { reason: "not-found" };

/** Walks from a stack's resources down to their children, a generation at a time, so that lookups share calls. */
export async function discover(declaration: Declaration, things: Things, claimed?: Launches): Promise<Discovery> {
  const launches = claimed && (await confirmed(claimed, things));
  const found: Found[] = [];
  const unchecked: ThingReport[] = [];
  const parentsOnly: Found[] = [];
  let searches: Search[] = [];

  for (const resource of declaration.resources.filter(({ type }) => !isPlumbing(type))) {
    const { type, physicalId, logicalId } = resource;
    const kind = kindOf(type);
    const leave = (state: State, skip: Skip): number =>
      unchecked.push({ type, id: physicalId, logicalId, unchecked: { state, ...skip }, tags: [] });

    if (!kind) leave("not-covered", { reason: "not-covered" });
    else if (namesResource(declaration.settings.excludeResources, resource)) {
      leave("excluded", { reason: "excluded-resource" });
    } else if (kind.locate) searches.push({ resource, type, lookup: kind.locate, reference: physicalId });
    else parentsOnly.push({ key: declaredKey(resource), resource });
  }
  found.push(...parentsOnly);
  searches.push(...parentsOnly.flatMap(childSearches));

  const declared = new Set(declaration.resources.filter(({ type }) => kindOf(type)).map(declaredKey));
  const seen = new Set<string>();
  while (searches.length > 0) {
    const current = launches ? searches.flatMap((search) => towardLaunches(search, launches)) : searches;
    const answers = await lookUpAll(current, things, declaration);
    searches = [];

    for (const search of current) {
      const { resource, child, type, lookup, reference } = search;
      const answer = answers.get(lookup)?.get(reference) ?? (child?.name === "groupInstances" ? TOO_NEW : []);
      const gap = gapIn(answer, search, declaration);
      if (gap) {
        const label = child && childKinds[child.name].label;
        unchecked.push({ type, id: reference, logicalId: resource.logicalId, child: label, unchecked: gap, tags: [] });
        continue;
      }
      for (const sighting of answer as readonly Sighting[]) {
        const thing: Thing = { ...sighting, type, via: lookup };
        const key = keyOf(thing);
        if (seen.has(key) || (child && (declared.has(key) || wasSupplied(thing.id, child.parent)))) continue;
        seen.add(key);
        const next: Found = { key, resource, thing, child };
        found.push(next);
        for (const childSearch of childSearches(next)) searches.push(childSearch);
      }
    }
  }
  return { found, unchecked };
}

function declaredKey({ type, physicalId }: Declared): string {
  return keyOf({ type, id: physicalId, via: kindOf(type)?.locate });
}

function childSearches(parent: Found): Search[] {
  const { resource, thing, child } = parent;
  const names = (child ? childKinds[child.name] : kindOf(resource.type))?.children ?? [];
  const broughtInterface = thing?.keepsInterface && resource.mayBringInterface;
  return names
    .filter((name) => !(name === "primaryInterface" && broughtInterface))
    .flatMap((name) => {
      const { type, locate } = childKinds[name];
      const references = thing?.links?.[name] ?? [thing?.id ?? resource.physicalId];
      return references.map((reference) => ({ resource, child: { name, parent }, type, lookup: locate, reference }));
    });
}

function wasSupplied(id: string, parent: Found): boolean {
  return parent.thing?.supplied?.includes(id) || (parent.child !== undefined && wasSupplied(id, parent.child.parent));
}

/** An event may claim any instance for any group. */
async function confirmed(launches: Launches, things: Things): Promise<Launches> {
  const groups = await things.groupsOf([...launches.values()].flat());
  return new Map([...launches].map(([group, ids]) => [group, ids.filter((id) => groups.get(id) === group)]));
}

/** Keeps the searches that lead to launched instances, and does not list a group's other members. */
function towardLaunches(search: Search, launches: Launches): Search[] {
  const { lookup, reference, child } = search;
  if (lookup === "group") return launches.has(reference) ? [{ ...search, lookup: "groupWithoutMembers" }] : [];
  if (child?.name === "groupInstances") {
    return (launches.get(reference) ?? []).map((instanceId) => ({ ...search, reference: instanceId }));
  }
  return lookup === "nodegroup" || child?.parent.child?.name === "groupInstances" ? [search] : [];
}

async function lookUpAll(
  searches: readonly Search[],
  things: Things,
  { stack }: Declaration,
): Promise<ReadonlyMap<Lookup, Sightings>> {
  const answers = [...groupBy(searches, ({ lookup }) => lookup)].map(async ([lookup, alike]) => {
    const references = unique(alike.map(({ reference }) => reference));
    const sightings: Sightings = await things
      .lookUp(lookup, references, locationOf(stack.id))
      .catch((error) => new Map(references.map((reference) => [reference, skipFor(error)])));
    return [lookup, sightings] as const;
  });
  return new Map(await Promise.all(answers));
}

function gapIn(
  answer: readonly Sighting[] | Skip,
  { resource, child }: Search,
  { resources }: Declaration,
): ThingReport["unchecked"] {
  if ("reason" in answer) return { state: stateOfUnread(answer), ...answer };
  // A child may not have been born yet, or may have died; a declared resource has no such excuse.
  if (child) return undefined;
  const [sighting] = answer;
  if (!sighting) return { state: "missing", reason: "not-found" };

  const isItsRole = ({ type, physicalId }: Declared): boolean =>
    type === "AWS::IAM::Role" && physicalId === sighting.roleName;
  const unproven = kindOf(resource.type)?.provenByRole && !resources.some(isItsRole);
  return unproven
    ? { state: "not-covered", reason: "unproven", detail: "the stack does not declare its role" }
    : undefined;
}
