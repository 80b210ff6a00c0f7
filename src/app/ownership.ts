import { present, unique } from "../model/collections.ts";
import type { Memory } from "../model/ledger.ts";
import { serviceOfLookup } from "../model/lookups.ts";
import { LOGICAL_ID_TAG, STACK_ID_TAG } from "../model/names.ts";
import type { Thing } from "../model/thing.ts";
import type { Found } from "./discover.ts";
import type { Stacks } from "./ports.ts";

/** A sign that some template declares a thing. One that can mislead holds only if that stack lists the thing. */
interface Claim {
  readonly stackId: string;
  readonly canMislead: boolean;
}

/** The would-be children that another template declares, or that this one did, with all that hangs from them. */
export async function ownedElsewhere(
  found: readonly Found[],
  memories: ReadonlyMap<string, Memory>,
  stackId: string,
  stacks: Stacks,
): Promise<ReadonlySet<Found>> {
  const children = found.flatMap((candidate) => {
    const { key, thing, child, resource } = candidate;
    if (!thing || !child) return [];
    const claims = present([byRecord(thing, memories.get(key)), byTag(thing, stackId, resource.logicalId)]);
    return [{ candidate, thing, parent: child.parent, claims }];
  });

  const doubtful = children.flatMap(({ claims }) => claims).filter(({ canMislead }) => canMislead);
  const others = unique(doubtful.map((claim) => claim.stackId)).filter((id) => id !== stackId);
  const rows = (await Promise.all(others.map((id) => stacks.resources(id)))).flat();
  const listed = new Set(rows.map(({ type, physicalId }) => `${type} ${physicalId}`));

  const disowned = new Set<Found>();
  for (const { candidate, thing, parent, claims } of children) {
    const holds = ({ canMislead }: Claim): boolean => !canMislead || listed.has(`${thing.type} ${thing.id}`);
    if (claims.some(holds) || disowned.has(parent)) disowned.add(candidate);
  }
  return disowned;
}

/** Outside EC2 a name can be used again: once a declared log group is deleted, Lambda makes its own, without our tags. */
function byRecord({ via, tags }: Thing, memory: Memory | undefined): Claim | undefined {
  if (!memory?.declared) return undefined;
  const isTheSame = serviceOfLookup(via) === "ec2" || memory.wrote.some(({ key, value }) => tags.get(key) === value);
  return { stackId: memory.stackId, canMislead: !isTheSame };
}

/** An instance inherits the tag from its group, which may since have moved to this stack from another. */
function byTag({ type, tags }: Thing, stackId: string, parentLogicalId: string): Claim | undefined {
  const named = tags.get(STACK_ID_TAG);
  const isParents = named === stackId && tags.get(LOGICAL_ID_TAG) === parentLogicalId;
  return named === undefined || isParents ? undefined : { stackId: named, canMislead: type === "AWS::EC2::Instance" };
}
