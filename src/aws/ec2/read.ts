import { type EC2Client, type Filter, paginateDescribeTags } from "@aws-sdk/client-ec2";
import type { Sightings } from "../../app/ports.ts";
import { chunks, groupBy } from "../../model/collections.ts";
import type { Sighting } from "../../model/thing.ts";
import { type Finder, sightingsBy, type TagPair, tagsFrom } from "../adapter.ts";
import type { Api } from "../session.ts";

export type Ec2 = Api<EC2Client>;

type Describe<Item> = (input: { Filters: Filter[] }) => Promise<readonly Item[] | undefined>;

/** In all of one call's filters together. */
const VALUES_PER_CALL = 200;

/** Reads by filter, never by id: one vanished id would fail the whole call. */
export async function where<Item>(
  name: string,
  values: readonly string[],
  describe: Describe<Item>,
  others: Readonly<Record<string, string>> = {},
): Promise<Item[]> {
  const fixed = Object.entries(others).map(([Name, value]) => ({ Name, Values: [value] }));
  const pages = chunks(values, VALUES_PER_CALL - fixed.length).map((Values) =>
    describe({ Filters: [{ Name: name, Values }, ...fixed] }),
  );
  return (await Promise.all(pages)).flatMap((items) => items ?? []);
}

interface Search<Item> {
  /** The filter that takes the references. */
  readonly by: string;
  readonly and?: Readonly<Record<string, string>>;
  readonly list: Describe<Item>;
  readonly referenceOf: (item: Item) => string | undefined;
  readonly sight: (item: Item) => Sighting;
}

export function filtered<Item>({ by, and, list, referenceOf, sight }: Search<Item>): Finder {
  // A name may hold the characters that a filter takes for wildcards.
  const literally = (reference: string): string => reference.replace(/[\\*?]/g, "\\$&");
  return async (references) => sightingsBy(await where(by, references.map(literally), list, and), referenceOf, sight);
}

export function sighting(
  id: string | undefined,
  tags: readonly TagPair[] | undefined,
  links?: Sighting["links"],
): Sighting {
  return { id: id ?? "", tags: tagsFrom(tags), links };
}

/** One read for things of any type. It cannot tell a vanished thing from an untagged one; the write will. */
export async function byId(
  ec2: Ec2,
  references: readonly string[],
  idOf = (id: string): string => id,
): Promise<Sightings> {
  const tags = await where("resource-id", references.map(idOf), (input) =>
    ec2.list(paginateDescribeTags, { ...input, MaxResults: 1000 }, (page) => page.Tags),
  );
  const byResource = groupBy(tags, ({ ResourceId }) => ResourceId);
  return new Map(
    references.map((reference) => [reference, [sighting(idOf(reference), byResource.get(idOf(reference)))]]),
  );
}
