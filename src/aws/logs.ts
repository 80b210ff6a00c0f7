import {
  CloudWatchLogsClient,
  GetDeliveryCommand,
  GetDeliveryDestinationCommand,
  GetDeliverySourceCommand,
  ListTagsForResourceCommand,
  TagResourceCommand,
  UntagResourceCommand,
} from "@aws-sdk/client-cloudwatch-logs";
import { defaultLogGroupOf } from "../model/names.ts";
import type { Location } from "../model/stack.ts";
import { type Adapter, type Finder, oneByOne, tagsFromRecord } from "./adapter.ts";
import type { Session } from "./session.ts";

export function logs(session: Session, { partition, region, account }: Location): Adapter<"logs"> {
  const api = session.api(CloudWatchLogsClient, 4);
  const prefix = `arn:${partition}:logs:${region}:${account}`;
  // A log group goes by its name, as it does in a stack; everything else by its ARN.
  const arnOf = (id: string): string => (id.startsWith("arn:") ? id : `${prefix}:log-group:${id}`);

  const finder = (idOf: (reference: string) => string | Promise<string | undefined>): Finder =>
    oneByOne(async (reference) => {
      const id = await idOf(reference);
      if (id === undefined) return undefined;
      const { tags } = await api.send(new ListTagsForResourceCommand({ resourceArn: arnOf(id) }));
      return { id, tags: tagsFromRecord(tags) };
    });

  return {
    finders: {
      logGroup: finder((name) => name),
      functionLogGroup: finder(defaultLogGroupOf),
      logDestination: finder((name) => `${prefix}:destination:${name}`),
      delivery: finder(async (id) => (await api.send(new GetDeliveryCommand({ id }))).delivery?.arn),
      deliverySource: finder(
        async (name) => (await api.send(new GetDeliverySourceCommand({ name }))).deliverySource?.arn,
      ),
      deliveryDestination: finder(
        async (name) => (await api.send(new GetDeliveryDestinationCommand({ name }))).deliveryDestination?.arn,
      ),
      logsArn: finder((arn) => arn),
    },
    thingsPerCall: 1,
    tagsPerCall: 50,
    set: ({ things: [{ id }], tags }) =>
      api.send(new TagResourceCommand({ resourceArn: arnOf(id), tags: Object.fromEntries(tags) })),
    remove: ({ things: [{ id }], tags }) =>
      api.send(new UntagResourceCommand({ resourceArn: arnOf(id), tagKeys: [...tags.keys()] })),
  };
}
