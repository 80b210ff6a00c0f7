import { type Skip, stateOfUnread } from "../../model/report.ts";
import { caveatOf, explain, type Result, type StackResult } from "../result.ts";
import { visibleLines } from "../text.ts";

const COLUMNS = [
  "account",
  "region",
  "stack",
  "logicalId",
  "child",
  "type",
  "id",
  "key",
  "state",
  "change",
  "wanted",
  "live",
  "reason",
  "detail",
] as const;

type Row = Readonly<Partial<Record<(typeof COLUMNS)[number], string>>>;

/** A row for each tag, and one for each thing, stack or region that has none to show, so that no gap drops out. */
export function renderCsv({ stacks, errors }: Result): string {
  const rows: Row[] = [
    ...errors.map((detail) => ({ state: "unknown", reason: "failed", detail })),
    ...stacks.flatMap(rowsOf),
  ];
  const lines = [COLUMNS, ...rows.map((row) => COLUMNS.map((column) => cell(row[column])))];
  return lines.map((cells) => `${cells.join(",")}\r\n`).join("");
}

function rowsOf(stack: StackResult): Row[] {
  const where = { account: stack.account, region: stack.region, stack: stack.stackName };
  const caveat = caveatOf(stack);
  return [
    ...(caveat ? [{ ...where, state: stateOfUnread(caveat), ...why(caveat) }] : []),
    ...stack.things.flatMap(({ unchecked, tags, ...thing }): Row[] =>
      tags.length > 0
        ? tags.map(({ skip, ...tag }) => ({ ...where, ...thing, ...tag, ...why(skip) }))
        : [{ ...where, ...thing, state: unchecked?.state, ...why(unchecked) }],
    ),
  ];
}

function why(skip: Skip | undefined): Row {
  return skip ? { reason: skip.reason, detail: explain(skip) } : {};
}

/** A spreadsheet runs a cell that starts like a formula, quoted or not. An apostrophe makes it text. */
function cell(value = ""): string {
  const text = visibleLines(value).replace(/^(?=\s*[=+\-@＝＋－＠])/, "'");
  return /[",;\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
