import type { AttributeValue } from "@aws-sdk/client-dynamodb";
import type { Memory, StackRecord } from "../model/ledger.ts";
import { Fault } from "../model/report.ts";

/** Every later release must read this format. Changing what is stored means a new number and a migration. */
export const FORMAT = 1;

/** Longer than a retained resource is likely to wait for its import. A record in use is renewed. */
const LIFETIME_SECONDS = 400 * 86_400;

export type Item = Record<string, AttributeValue>;

export const stackKey = (stackId: string): string => `stack#${stackId}`;
export const memoryKey = (key: string): string => `thing#${key}`;

export function expiryAfter(epochMs: number): AttributeValue {
  return { N: String(Math.floor(epochMs / 1000) + LIFETIME_SECONDS) };
}

/** Tags are stored as lists inside JSON text, where any key is safe. */
export function memoryItem(key: string, { stackId, declared, wrote, given, savedAt }: Memory): Item {
  return {
    id: { S: memoryKey(key) },
    format: { N: String(FORMAT) },
    stackId: { S: stackId },
    declared: { BOOL: declared },
    wrote: { S: JSON.stringify(wrote.map(({ key, value, at }) => [key, value, at])) },
    given: { S: JSON.stringify(given.map(({ key, value, until }) => (until ? [key, value, until] : [key, value]))) },
    savedAt: { N: String(savedAt) },
    expiresAt: expiryAfter(savedAt),
  };
}

export function memoryFrom(item: Item): Memory {
  checkFormat(item);
  const rows = (text = "[]"): [string, string, number][] => JSON.parse(text);
  return {
    stackId: item.stackId?.S ?? "",
    declared: item.declared?.BOOL ?? false,
    wrote: rows(item.wrote?.S).map(([key, value, at]) => ({ key, value, at })),
    given: rows(item.given?.S).map(([key, value, until]) => ({ key, value, until })),
    savedAt: Number(item.savedAt?.N),
  };
}

export function stackRecordFrom(item: Item): StackRecord {
  checkFormat(item);
  return {
    standing: item.standing?.S === undefined ? undefined : JSON.parse(item.standing.S),
    managedDescendants: item.managedDescendants?.SS ?? [],
  };
}

function checkFormat({ id, format }: Item): void {
  if (Number(format?.N) === FORMAT) return;
  const detail = `the ledger record ${id?.S} has format ${format?.N}, and this release reads format ${FORMAT}: upgrade it`;
  throw new Fault("ledger-format", detail);
}
