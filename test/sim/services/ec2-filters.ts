import type { Filter } from "@aws-sdk/client-ec2";
import type { Cloud } from "../cloud.ts";
import type { Thing } from "../thing.ts";
import { refuse } from "./protocol.ts";

const MAX_FILTER_VALUES = 200;

export function checkFilters(filters: readonly Filter[], allowed: readonly string[]): void {
  for (const { Name = "", Values = [] } of filters) {
    if (!allowed.includes(Name)) throw new Error(`The simulation has no filter ${Name} here, only ${allowed}.`);
    if (Values.length === 0) throw new Error(`The filter ${Name} has no values, so EC2 would ignore it.`);
  }
  if (filters.reduce((sum, filter) => sum + (filter.Values?.length ?? 0), 0) > MAX_FILTER_VALUES) {
    refuse(
      "FilterLimitExceeded",
      `The maximum number of filter values specified on a single call is ${MAX_FILTER_VALUES}`,
    );
  }
}

/** The things of a type that pass every filter. `allowed` lists the filters with the most selective first. */
export function select(cloud: Cloud, type: string, filters: readonly Filter[], allowed: readonly string[]): Thing[] {
  checkFilters(filters, allowed);
  const [first, ...rest] = filters.toSorted((a, b) => allowed.indexOf(a.Name ?? "") - allowed.indexOf(b.Name ?? ""));
  if (!first) throw new Error(`The simulation does not list every ${type}. Pass a filter.`);
  const index = cloud.index(type, first.Name ?? "");
  const values = (first.Values ?? []).flatMap((value) =>
    /[*?\\]/.test(value) ? [...index.keys()].filter(wildcard(value)) : [value],
  );
  const tests = rest.map(({ Name = "", Values = [] }) => {
    const patterns = Values.map(wildcard);
    return ({ keys }: Thing) => keys[Name] !== undefined && patterns.some((matches) => matches(keys[Name] ?? ""));
  });
  const found = [...new Set(values)].flatMap((value) => [...(index.get(value) ?? [])]);
  return found.filter((thing) => thing.read() && tests.every((passes) => passes(thing)));
}

/** `*` is any run of characters, `?` is one or none, and a backslash escapes. */
function wildcard(value: string): (text: string) => boolean {
  const source = value.replace(/\\?./gsu, (token) => {
    if (token === "*" || token === "?") return `.${token}`;
    return `\\u{${[...token].at(-1)?.codePointAt(0)?.toString(16)}}`;
  });
  const pattern = new RegExp(`^${source}$`, "su");
  return (text) => pattern.test(text);
}
