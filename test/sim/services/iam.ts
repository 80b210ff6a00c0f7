import type { Tag } from "@aws-sdk/client-iam";
import type { Cloud } from "../cloud.ts";
import type { Thing } from "../thing.ts";
import { keyValueList, type Props, text } from "../values.ts";
import { type Fake, page, refuse } from "./protocol.ts";

/** The noun in the operations' names, the CloudFormation type, and the parameter that names one. */
const kinds = [
  ["Role", "Role", "RoleName"],
  ["User", "User", "UserName"],
  ["InstanceProfile", "InstanceProfile", "InstanceProfileName"],
  ["Policy", "ManagedPolicy", "PolicyArn"],
  ["OpenIDConnectProvider", "OIDCProvider", "OpenIDConnectProviderArn"],
  ["SAMLProvider", "SAMLProvider", "SAMLProviderArn"],
  ["ServerCertificate", "ServerCertificate", "ServerCertificateName"],
  ["MFADevice", "VirtualMFADevice", "SerialNumber"],
] as const;

export function iam(cloud: Cloud): Fake {
  function named(type: string, name: string | undefined): Thing {
    const [thing] = cloud.find(`AWS::IAM::${type}`, "name", name);
    return thing ?? refuse("NoSuchEntityException", `The ${type} with name ${name} cannot be found.`);
  }

  function atMost50<T>(items: readonly T[] = []): readonly T[] {
    return items.length > 0 && items.length <= 50 ? items : refuse("ValidationError", "A request takes 1 to 50 tags");
  }

  const operations = kinds.flatMap(([noun, type, parameter]) => {
    const target = (input: Props) => named(type, text(input, parameter));
    return Object.entries({
      [`List${noun}Tags`](input: { Marker?: string; MaxItems?: number }) {
        const all = keyValueList(target(input).allTags);
        const { items, NextToken } = page(cloud, all, input.Marker, input.MaxItems ?? 100);
        return { Tags: items, Marker: NextToken, IsTruncated: NextToken !== undefined };
      },
      [`Tag${noun}`]: (input: { Tags?: Tag[] }) =>
        void target(input).tag(atMost50(input.Tags).map(({ Key = "", Value = "" }) => [Key, Value] as const)),
      [`Untag${noun}`]: (input: { TagKeys?: string[] }) => void target(input).untag(...atMost50(input.TagKeys)),
    });
  });

  return {
    ...Object.fromEntries(operations),
    GetInstanceProfile({ InstanceProfileName }: { InstanceProfileName?: string }) {
      const profile = named("InstanceProfile", InstanceProfileName);
      return { InstanceProfile: { InstanceProfileName, Arn: profile.id, Tags: keyValueList(profile.allTags) } };
    },
  };
}
