import { type EC2Client, type Filter, paginateDescribeTags } from "@aws-sdk/client-ec2";
import type { Sightings } from "../../app/ports.ts";
import { chunks, groupBy } from "../../model/collections.ts";
import type { Sighting } from "../../model/thing.ts";
import { type TagPair, tagsFrom } from "../adapter.ts";
import type { Api } from "../session.ts";

export type Ec2 = Api<EC2Client>;

/** In all of one call's filters together. */
const VALUES_PER_CALL = 200;

/** Reads by filter, never by id: one vanished id would fail the whole call. */
export async function where<Item>(
  name: string,
  values: readonly string[],
  describe: (input: { Filters: Filter[] }) => Promise<readonly Item[] | undefined>,
  others: Readonly<Record<string, string>> = {},
): Promise<Item[]> {
  const fixed = Object.entries(others).map(([Name, value]) => ({ Name, Values: [value] }));
  const pages = chunks(values, VALUES_PER_CALL - fixed.length).map((Values) =>
    describe({ Filters: [{ Name: name, Values }, ...fixed] }),
  );
  return (await Promise.all(pages)).flatMap((items) => items ?? []);
}

/** A name as a filter value that matches only itself. */
export function literally(name: string): string {
  return name.replace(/[\\*?]/g, "\\$&");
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
