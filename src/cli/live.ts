import { hasSettled, isManaged } from "../app/lineage.ts";
import { hasWrites } from "../app/run.ts";
import { unique } from "../model/collections.ts";
import { SWITCH_TAG } from "../model/names.ts";
import { isAcceptable, isWrite, type ThingReport } from "../model/report.ts";
import { carryOut } from "./carry-out.ts";
import { type Inspection, inspect, type LiveCommand, type Visit } from "./inspect.ts";
import type { Options } from "./options.ts";
import { publish, sayErrors } from "./publish.ts";
import { renderOutcome, renderTable } from "./render/table.ts";
import { placeOf, type Result } from "./result.ts";
import { canAsk, confirm, interruptibly, paintFor } from "./terminal.ts";
import { counted } from "./text.ts";

const INTERRUPTED = 130;

export async function plan(stacks: readonly string[], options: Options): Promise<void> {
  await publish(resultOf("plan", await inspect("plan", stacks, options)), options);
}

/** Shows a dry run, asks, and writes what was shown. */
export async function write(command: "apply" | "untag", stacks: readonly string[], options: Options): Promise<void> {
  if (!options.yes && !canAsk()) {
    throw new Error(`${command} asks before it writes, and there is no terminal. Pass --yes to go ahead.`);
  }
  const inspection = await inspect(command, stacks, options);
  const due = inspection.visits.filter(({ run }) => hasWrites(run));
  const warnings = [...reportOnly(due), ...(command === "untag" ? comebacks(due) : [])];
  const planned: Result = { ...resultOf(command, inspection), warnings };
  if (due.length === 0) return publish(planned, options);

  // The plan must be where the person who answers can see it, and never in front of a report that a program reads.
  const screen = options.format === "table" && (options.yes || process.stdout.isTTY) ? process.stdout : process.stderr;
  screen.write(renderTable(planned, paintFor(screen)));
  const changes = due
    .filter(mayWrite)
    .flatMap(({ run }) => run.report.things.flatMap(({ tags }) => tags.filter(isWrite)));
  if (!options.yes && changes.length > 0) {
    sayErrors(planned);
    if (!(await confirm(`Make ${counted(changes.length, "change")}?`)))
      throw new Error("Cancelled. Nothing was written.");
  }

  await interruptibly(async (interrupt) => {
    const visits = await carryOut(inspection.visits, interrupt);
    const stopped = interrupt.aborted ? ["Interrupted. What was written is on record; run it again to finish."] : [];
    const errors = [...inspection.errors, ...stopped];
    const result: Result = { ...resultOf(command, { ...inspection, visits, errors }), applied: true, warnings };
    await publish(
      result,
      options,
      screen === process.stdout ? () => renderOutcome(result, paintFor(screen)) : undefined,
    );
    if (interrupt.aborted) process.exitCode = INTERRUPTED;
  });
}

function resultOf(command: LiveCommand, { visits, errors, notes }: Inspection): Result {
  const stacks = visits.map(({ place: { account, region }, run: { report, lineage } }) => {
    const things = command === "untag" ? report.things.flatMap(whatWeWrote) : report.things;
    const settled = lineage !== undefined && hasSettled(lineage);
    return { account, region, settled, ...report, things };
  });
  return { command, applied: false, stacks, errors, warnings: [], notes };
}

/** `untag` has nothing to say about own tags, or about things that we never tag. */
function whatWeWrote(thing: ThingReport): ThingReport[] {
  if (thing.unchecked) return isAcceptable(thing.unchecked.state) ? [] : [thing];
  const tags = thing.tags.filter(
    ({ change, skip, wanted, live }) => change || (skip && live !== undefined && wanted === undefined),
  );
  return tags.length > 0 ? [{ ...thing, tags }] : [];
}

function mayWrite({ place }: Visit): boolean {
  return place.context.installation.mode === "Apply";
}

function reportOnly(visits: readonly Visit[]): string[] {
  return unique(visits.filter((visit) => !mayWrite(visit)).map(({ place }) => placeOf(place))).map(
    (place) => `${place}: Mode is ReportOnly, so nothing is written there. Set MODE=Apply to write all the same.`,
  );
}

function comebacks(visits: readonly Visit[]): string[] {
  return visits.flatMap(({ place: { installed }, run: { lineage, report } }) => {
    if (!installed || !lineage || !isManaged(lineage, installed)) return [];
    const when = installed.mode === "Apply" ? "" : " once Mode is Apply";
    return `${report.stackName} is managed, so the watcher will put these tags back${when}. To keep them off, first set the stack tag ${SWITCH_TAG.key}=${SWITCH_TAG.off}.`;
  });
}
