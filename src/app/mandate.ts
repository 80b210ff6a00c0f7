import type { Exclusions } from "../model/effective-settings.ts";
import type { Installation } from "../model/installation.ts";
import { isRollback } from "../model/stack.ts";
import { hasSettled, isManaged, isOptedOut, type Lineage, rootOf } from "./lineage.ts";
import type { Ledger } from "./ports.ts";

/** On what grounds, if any, the functions may act on a stack. */
export type Mandate = (
  | { readonly kind: "managed" | "none" }
  /** A rollback ended its management. What the failed update wrote is put right, within that update's exclusions. */
  | { readonly kind: "last-run"; readonly exclusions: Exclusions }
) & {
  /** For an unmanaged root: the managed stacks under it, which wait for it to settle. */
  readonly managedDescendants?: readonly string[];
};

export async function mandateFor(lineage: Lineage, installation: Installation, ledger: Ledger): Promise<Mandate> {
  const { id } = lineage[0].stack;
  if (isManaged(lineage, installation)) {
    const root = rootOf(lineage);
    if (!isManaged([root], installation)) await ledger.noteDescendant(root.stack.id, id);
    return { kind: "managed" };
  }

  const { standing, managedDescendants } = (await ledger.stacks([id])).get(id) ?? {};
  if (standing && hasSettled(lineage)) {
    const { midUpdate, ...exclusions } = standing;
    // The root tells: a nested stack that an update passes over keeps the status of an earlier one.
    const rolledBack = midUpdate && isRollback(rootOf(lineage).stack);
    if (rolledBack && !isOptedOut(lineage)) return { kind: "last-run", exclusions, managedDescendants };
    // The sweep knows of a Tagger only from the ledger, and must find it should the stack opt in again.
    if (!lineage[0].tagger) await ledger.retire(id);
  }
  return { kind: "none", managedDescendants };
}
