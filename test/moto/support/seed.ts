import type { Instance } from "@aws-sdk/client-ec2";
import type { MotoAccount } from "./account.ts";
import type { StackResource } from "./stacks.ts";

/** Things made in moto as CloudFormation would make them, untagged. */

export const AMI = "ami-12c6146b";
export const ROOT_DISK = { DeviceName: "/dev/sda1", Ebs: { VolumeSize: 8, DeleteOnTermination: true } };

export function resource(logicalId: string, type: string, physicalId = "", properties?: object): StackResource {
  return { logicalId, type: `AWS::${type}`, physicalId, properties };
}

export function pairs(tags: Record<string, string>) {
  return Object.entries(tags).map(([Key, Value]) => ({ Key, Value }));
}

export function record(tags: { Key?: string; Value?: string }[] = []) {
  return Object.fromEntries(tags.filter(({ Key }) => !Key?.startsWith("aws:")).map(({ Key, Value }) => [Key, Value]));
}

export async function network({ ec2 }: MotoAccount) {
  const vpcId = (await ec2.createVpc({ CidrBlock: "10.0.0.0/16" })).Vpc?.VpcId ?? "";
  const subnet = await ec2.createSubnet({ VpcId: vpcId, CidrBlock: "10.0.0.0/18", AvailabilityZone: "us-east-1a" });
  return { vpcId, subnetId: subnet.Subnet?.SubnetId ?? "" };
}

export function partsOf({ InstanceId = "", BlockDeviceMappings = [], NetworkInterfaces = [] }: Instance) {
  const volumeIds = BlockDeviceMappings.map(({ Ebs }) => Ebs?.VolumeId ?? "");
  return { instanceId: InstanceId, volumeIds, interfaceId: NetworkInterfaces[0]?.NetworkInterfaceId ?? "" };
}

export async function instances({ ec2 }: MotoAccount, count = 1, BlockDeviceMappings = [ROOT_DISK]) {
  const { Instances = [] } = await ec2.runInstances({
    ImageId: AMI,
    MinCount: count,
    MaxCount: count,
    BlockDeviceMappings,
  });
  return Instances.map(partsOf);
}

export async function address({ ec2 }: MotoAccount) {
  const { PublicIp = "", AllocationId = "" } = await ec2.allocateAddress({ Domain: "vpc" });
  return { publicIp: PublicIp, allocationId: AllocationId };
}

export async function role({ iam }: MotoAccount, RoleName: string) {
  const { Role } = await iam.createRole({ RoleName, AssumeRolePolicyDocument: "{}" });
  return Role?.Arn ?? "";
}

export async function ec2Tags({ ec2 }: MotoAccount, id = "") {
  return record((await ec2.describeTags({ Filters: [{ Name: "resource-id", Values: [id] }] })).Tags);
}

export async function roleTags({ iam }: MotoAccount, RoleName: string) {
  return record((await iam.listRoleTags({ RoleName })).Tags);
}
