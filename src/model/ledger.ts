import type { Exclusions } from "./effective-settings.ts";

/** A value that we wrote, or were about to write, at `at` (epoch milliseconds). */
export interface Written {
  readonly key: string;
  readonly value: string;
  readonly at: number;
}

/** A value that a stack gives a key, or gave it `until` then. */
export interface Given {
  readonly key: string;
  readonly value: string;
  readonly until?: number;
}

/** What is remembered of one thing, or of a stack's own tags. */
export interface Memory {
  readonly stackId: string;
  /** That stack declares the thing; otherwise it is a child. */
  readonly declared: boolean;
  readonly wrote: readonly Written[];
  readonly given: readonly Given[];
  readonly savedAt: number;
}

/** How a stack stood when a function last managed it. */
export interface Standing extends Exclusions {
  readonly midUpdate: boolean;
}

export interface StackRecord {
  /** Absent once the stack is neither managed nor has a Tagger. */
  readonly standing?: Standing;
  /** Managed stacks nested somewhere under this root, which is not managed itself. */
  readonly managedDescendants: readonly string[];
}
