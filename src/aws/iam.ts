import {
  GetInstanceProfileCommand,
  IAMClient,
  ListMFADeviceTagsCommand,
  ListOpenIDConnectProviderTagsCommand,
  ListPolicyTagsCommand,
  ListRoleTagsCommand,
  ListSAMLProviderTagsCommand,
  ListServerCertificateTagsCommand,
  ListUserTagsCommand,
  type Tag,
  TagInstanceProfileCommand,
  TagMFADeviceCommand,
  TagOpenIDConnectProviderCommand,
  TagPolicyCommand,
  TagRoleCommand,
  TagSAMLProviderCommand,
  TagServerCertificateCommand,
  TagUserCommand,
  UntagInstanceProfileCommand,
  UntagMFADeviceCommand,
  UntagOpenIDConnectProviderCommand,
  UntagPolicyCommand,
  UntagRoleCommand,
  UntagSAMLProviderCommand,
  UntagServerCertificateCommand,
  UntagUserCommand,
} from "@aws-sdk/client-iam";
import type { Lookup } from "../model/lookups.ts";
import { type Adapter, type Finder, oneByOne, pairsFrom, tagsFrom } from "./adapter.ts";
import type { Command, Session } from "./session.ts";

/** IAM has the same three calls for every kind of entity, under different names. */
interface Entity {
  read(id: string, marker?: string): Command<{ Tags?: Tag[]; Marker?: string; InstanceProfile?: { Tags?: Tag[] } }>;
  tag(id: string, tags: Tag[]): Command<unknown>;
  untag(id: string, keys: string[]): Command<unknown>;
}

function entity<Field extends string>(
  field: Field,
  Read: new (input: Record<Field, string>) => ReturnType<Entity["read"]>,
  Write: new (input: Record<Field, string> & { Tags: Tag[] }) => Command<unknown>,
  Remove: new (input: Record<Field, string> & { TagKeys: string[] }) => Command<unknown>,
): Entity {
  const named = (id: string) => ({ [field]: id }) as Record<Field, string>;
  return {
    read: (id, Marker) => new Read({ ...named(id), ...(Marker && { Marker }) }),
    tag: (id, Tags) => new Write({ ...named(id), Tags }),
    untag: (id, TagKeys) => new Remove({ ...named(id), TagKeys }),
  };
}

const entities: Readonly<Record<Lookup<"iam">, Entity>> = {
  role: entity("RoleName", ListRoleTagsCommand, TagRoleCommand, UntagRoleCommand),
  user: entity("UserName", ListUserTagsCommand, TagUserCommand, UntagUserCommand),
  instanceProfile: entity(
    "InstanceProfileName",
    GetInstanceProfileCommand,
    TagInstanceProfileCommand,
    UntagInstanceProfileCommand,
  ),
  policy: entity("PolicyArn", ListPolicyTagsCommand, TagPolicyCommand, UntagPolicyCommand),
  oidcProvider: entity(
    "OpenIDConnectProviderArn",
    ListOpenIDConnectProviderTagsCommand,
    TagOpenIDConnectProviderCommand,
    UntagOpenIDConnectProviderCommand,
  ),
  samlProvider: entity(
    "SAMLProviderArn",
    ListSAMLProviderTagsCommand,
    TagSAMLProviderCommand,
    UntagSAMLProviderCommand,
  ),
  serverCertificate: entity(
    "ServerCertificateName",
    ListServerCertificateTagsCommand,
    TagServerCertificateCommand,
    UntagServerCertificateCommand,
  ),
  mfaDevice: entity("SerialNumber", ListMFADeviceTagsCommand, TagMFADeviceCommand, UntagMFADeviceCommand),
};

export function iam(session: Session): Adapter<"iam"> {
  const api = session.api(IAMClient, 3, "adaptive");
  // IAM may cut a page short at any length, and a tag that we missed would be overwritten.
  const tagsOf = async (kind: Entity, id: string, marker?: string): Promise<Tag[]> => {
    const page = await api.send(kind.read(id, marker));
    const { Tags = [] } = page.InstanceProfile ?? page;
    return page.Marker ? [...Tags, ...(await tagsOf(kind, id, page.Marker))] : Tags;
  };
  const finder = (kind: Entity): Finder => oneByOne(async (id) => ({ id, tags: tagsFrom(await tagsOf(kind, id)) }));
  const finders = Object.entries(entities).map(([lookup, kind]) => [lookup, finder(kind)]);

  return {
    finders: Object.fromEntries(finders),
    thingsPerCall: 1,
    tagsPerCall: 50,
    set: ({ things: [{ id, via }], tags }) => api.send(entities[via as Lookup<"iam">].tag(id, pairsFrom(tags))),
    remove: ({ things: [{ id, via }], tags }) => api.send(entities[via as Lookup<"iam">].untag(id, [...tags.keys()])),
  };
}
