/** Reading loosely typed template values. */

export type Props = Readonly<Record<string, unknown>>;

export function at(value: unknown, ...path: string[]): unknown {
  return path.reduce((parent, name) => (parent as Props | null | undefined)?.[name], value);
}

export function text(value: unknown, ...path: string[]): string | undefined {
  const found = at(value, ...path);
  return found === undefined || typeof found === "object" ? undefined : String(found);
}

export function list(value: unknown, ...path: string[]): unknown[] {
  const found = at(value, ...path);
  return Array.isArray(found) ? found : [];
}

export function record(value: unknown, ...path: string[]): Props {
  const found = at(value, ...path);
  return isRecord(found) ? found : {};
}

export function isRecord(value: unknown): value is Props {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function mapValues(props: Props, change: (value: unknown, name: string) => unknown): Props {
  return Object.fromEntries(Object.entries(props).map(([name, value]) => [name, change(value, name)]));
}

/** Changes every string, number and boolean, however deep. */
export function mapScalars(value: unknown, change: (scalar: string | number | boolean) => unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => mapScalars(item, change));
  if (isRecord(value)) return mapValues(value, (item) => mapScalars(item, change));
  return value === null || value === undefined ? value : change(value as string);
}

/** Tags written as a map or as a Key/Value list. */
export function tagsIn(value: unknown): Map<string, string> {
  if (isRecord(value)) return new Map(Object.keys(value).map((key) => [key, text(value, key) ?? ""]));
  const tags = list(value).filter((tag) => text(tag, "Key") !== undefined);
  return new Map(tags.map((tag) => [String(text(tag, "Key")), text(tag, "Value") ?? ""]));
}

/** The tags that `TagSpecifications` give one `ResourceType`. */
export function specifiedTags(props: unknown, resourceType: string): Map<string, string> {
  const entries = list(props, "TagSpecifications").filter((entry) => text(entry, "ResourceType") === resourceType);
  return tagsIn(entries.flatMap((entry) => list(entry, "Tags")));
}

export function keyValueList(tags: ReadonlyMap<string, string>): { Key: string; Value: string }[] {
  return [...tags].map(([Key, Value]) => ({ Key, Value }));
}
