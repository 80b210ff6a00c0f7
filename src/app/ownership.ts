import { present, unique } from "../model/collections.ts";
import type { Memory } from "../model/ledger.ts";
import { serviceOfLookup } from "../model/lookups.ts";
import { LOGICAL_ID_TAG, STACK_ID_TAG } from "../model/names.ts";
import type { Found } from "./discover.ts";
import type { Stacks } from "./ports.ts";

const INSTANCE = "AWS::EC2::Instance";

/** The would-be children that another template declares, or that this one did, with all that hangs from them. */
export async function ownedElsewhere(
  found: readonly Found[],
  memories: ReadonlyMap<string, Memory>,
  stackId: string,
  stacks: Stacks,
): Promise<ReadonlySet<Found>> {
  const foreignInstances = await instancesDeclaredElsewhere(found, stackId, stacks);
  const disowned = new Set<Found>();

  for (const candidate of found) {
    const { key, thing, child, resource } = candidate;
    if (!thing || !child) continue;
    const memory = memories.get(key);
    // Outside EC2 a name can be used again: once its declared log group is deleted, Lambda makes its own.
    const onRecord = memory?.declared && (memory.stackId !== stackId || serviceOfLookup(thing.via) === "ec2");
    const declarer = thing.tags.get(STACK_ID_TAG);
    const inherited = declarer === stackId && thing.tags.get(LOGICAL_ID_TAG) === resource.logicalId;
    const byTag = thing.type === INSTANCE ? foreignInstances.has(thing.id) : declarer !== undefined && !inherited;
    if (onRecord || byTag || disowned.has(child.parent)) disowned.add(candidate);
  }
  return disowned;
}

/** Instances inherit their group's stack-id tag, even a former stack's, so the stack that it names is asked. */
async function instancesDeclaredElsewhere(
  found: readonly Found[],
  stackId: string,
  stacks: Stacks,
): Promise<ReadonlySet<string>> {
  const members = found.filter(({ thing, child }) => child && thing?.type === INSTANCE);
  const others = unique(present(members.map(({ thing }) => thing?.tags.get(STACK_ID_TAG)))).filter(
    (id) => id !== stackId,
  );
  const rows = (await Promise.all(others.map((id) => stacks.resources(id)))).flat();
  return new Set(rows.filter(({ type }) => type === INSTANCE).map(({ physicalId }) => physicalId));
}
