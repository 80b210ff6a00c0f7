import {
  findingsOn,
  isAcceptable,
  type Reason,
  reasons,
  type Skip,
  type StackReport,
  type TagReport,
} from "../model/report.ts";
import { isAbsent } from "../model/stack.ts";

/** What a command came to. Every format is made from this alone. */
export interface Result {
  readonly command: "plan" | "plan-template" | "apply" | "untag";
  /** The changes that have no `skip` were made. Otherwise they are only planned. */
  readonly applied: boolean;
  readonly stacks: readonly StackResult[];
  /** What kept whole accounts, regions or named stacks out of the report. */
  readonly errors: readonly string[];
  readonly warnings: readonly string[];
  readonly notes: readonly string[];
}

export interface StackResult extends StackReport {
  readonly account?: string;
  readonly region?: string;
  /** It is at rest, and so is every stack above it. */
  readonly settled: boolean;
}

export type Finding = Pick<TagReport, "state" | "skip">;

export function explain({ reason, detail }: Skip): string {
  return detail ?? reasons[reason];
}

export function placeOf({ account, region }: Pick<StackResult, "account" | "region">): string {
  return [account, region].filter(Boolean).join(" ");
}

/** Why a stack's things are not the whole story, if they are not. */
export function caveatOf({ fault, status = "", settled, things }: StackResult): Caveat | undefined {
  if (fault) return { ...fault, label: things.length > 0 ? "Stopped" : "Not checked" };
  if (isAbsent({ status })) {
    return { label: "Not checked", reason: "no-stack", detail: `a stack in ${status} has nothing to tag` };
  }
  const detail = "until its deploy has finished, tags are added but not changed or removed";
  return settled ? undefined : { label: "Not settled", reason: "unsettled", detail };
}

interface Caveat extends Skip {
  readonly label: "Not checked" | "Stopped" | "Not settled";
}

export function findingsIn(stacks: readonly StackResult[]): Finding[] {
  return stacks.flatMap(({ things }) => things.flatMap(findingsOn));
}

const FAILURES: readonly Reason[] = ["denied", "refused", "throttled", "failed", "timeout"];

/** A call went wrong, as opposed to a rule saying no. */
export function isFailure({ skip }: Finding): boolean {
  return skip !== undefined && FAILURES.includes(skip.reason);
}

/** Whether a finding stands between the stack and what the command is after. */
const IS_OWED: Readonly<Record<Result["command"], (finding: Finding) => boolean>> = {
  plan: ({ state }) => !isAcceptable(state),
  apply: ({ state }) => !isAcceptable(state),
  "plan-template": ({ state, skip }) => skip !== undefined && !isAcceptable(state),
  untag: ({ state }) => state !== "right",
};

export function verdictOn({ command, stacks, errors }: Result): "clean" | "gaps" | "error" {
  const findings = findingsIn(stacks);
  if (errors.length > 0 || stacks.some(({ fault }) => fault) || findings.some(isFailure)) return "error";
  return stacks.some(caveatOf) || findings.some(IS_OWED[command]) ? "gaps" : "clean";
}
