import type { Installation } from "../model/installation.ts";
import { isAbsent, type Stack } from "../model/stack.ts";
import type { Context, Deadline } from "./context.ts";
import { isManaged, type Lineage } from "./lineage.ts";
import type { Ports } from "./ports.ts";

export async function sweep({ connect, installation, journal }: Context, deadline: Deadline): Promise<void> {
  const ports = connect(deadline.signal);
  const stacks = await managedStacks(ports, installation);
  await ports.queue.send(stacks.map(({ id }) => ({ stackId: id })));
  journal.log({ message: "swept", queued: stacks.length });
}

/**
 * The managed stacks, from one listing. A listing shows no Tagger, so the ledger stands in for it:
 * it knows every stack that a function has managed.
 */
async function managedStacks({ stacks, ledger }: Ports, installation: Installation): Promise<Stack[]> {
  const present = (await stacks.list()).filter((stack) => !isAbsent(stack));
  const records = await ledger.stacks(present.map(({ id }) => id));
  const byId = new Map(present.map((stack) => [stack.id, stack]));

  const lineageOf = (stack: Stack): Lineage => {
    const parent = byId.get(stack.parentId ?? "");
    const tagger = records.get(stack.id)?.standing && { metadata: undefined };
    return [{ stack, tagger }, ...(parent ? lineageOf(parent) : [])];
  };
  return present.filter((stack) => isManaged(lineageOf(stack), installation));
}
