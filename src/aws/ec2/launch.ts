import {
  DescribeLaunchTemplateVersionsCommand,
  type EbsInstanceBlockDevice,
  type Instance,
  type InstanceNetworkInterface,
  paginateDescribeVolumes,
} from "@aws-sdk/client-ec2";
import { present, unique } from "../../model/collections.ts";
import { tagsFrom } from "../adapter.ts";
import { noneIfMissing } from "../faults.ts";
import { type Ec2, where } from "./read.ts";

/** A launch attaches everything within a second or two. Nothing that runs on the instance can be this quick. */
const LAUNCH_WINDOW_MS = 20_000;

interface Parts {
  readonly volumes: readonly string[];
  readonly primaryInterface: readonly string[];
  readonly keepsInterface: boolean;
}

/**
 * Tells what was made at an instance's launch from what was handed to it or attached later. No field says so.
 * Only parts that outlive their instance are in doubt, and only those cost further calls.
 */
export async function launchedWith(ec2: Ec2, instances: readonly Instance[]): Promise<(instance: Instance) => Parts> {
  const keptVolumes = instances.flatMap(attachedAtLaunch).filter((volume) => !volume.DeleteOnTermination);
  const [createdAt, templateSupplies] = await Promise.all([
    creationTimes(ec2, present(keptVolumes.map(({ VolumeId }) => VolumeId))),
    templatesThatSupplyInterfaces(ec2, instances.filter(keepsInterface)),
  ]);

  return (instance) => {
    // CloudFormation can attach an existing volume within seconds of the launch.
    const isNew = ({ VolumeId, AttachTime, DeleteOnTermination }: EbsInstanceBlockDevice): boolean =>
      DeleteOnTermination || together(createdAt.get(VolumeId), AttachTime);
    const volumes = [rootOf(instance), ...attachedAtLaunch(instance).filter(isNew)];
    const supplied = keepsInterface(instance) && templateSupplies.has(templateOf(instance));
    return {
      volumes: present(volumes.map((volume) => volume?.VolumeId)),
      primaryInterface: supplied ? [] : present([primaryOf(instance)?.NetworkInterfaceId]),
      keepsInterface: keepsInterface(instance),
    };
  };
}

function primaryOf({ NetworkInterfaces = [] }: Instance): InstanceNetworkInterface | undefined {
  return NetworkInterfaces.find(({ Attachment }) => Attachment?.DeviceIndex === 0 && !Attachment.NetworkCardIndex);
}

function keepsInterface(instance: Instance): boolean {
  return primaryOf(instance)?.Attachment?.DeleteOnTermination === false;
}

function rootOf({ BlockDeviceMappings = [], RootDeviceName }: Instance): EbsInstanceBlockDevice | undefined {
  return BlockDeviceMappings.find(({ DeviceName }) => DeviceName === RootDeviceName)?.Ebs;
}

/** `LaunchTime` is reset by every start. The times at which the first interface and disk were attached are not. */
function attachedAtLaunch(instance: Instance): EbsInstanceBlockDevice[] {
  const root = rootOf(instance);
  const launchedAt = primaryOf(instance)?.Attachment?.AttachTime;
  const others = present((instance.BlockDeviceMappings ?? []).map(({ Ebs }) => Ebs)).filter(
    (volume) => volume !== root,
  );
  return others.filter(
    ({ AttachTime, DeleteOnTermination }) =>
      together(AttachTime, launchedAt) || (DeleteOnTermination && together(AttachTime, root?.AttachTime)),
  );
}

function together(one: Date | undefined, other: Date | undefined): boolean {
  return one !== undefined && other !== undefined && Math.abs(one.getTime() - other.getTime()) <= LAUNCH_WINDOW_MS;
}

async function creationTimes(ec2: Ec2, ids: readonly string[]): Promise<Map<string | undefined, Date | undefined>> {
  const volumes = await where("volume-id", ids, (input) =>
    ec2.list(paginateDescribeVolumes, input, (page) => page.Volumes),
  );
  return new Map(volumes.map(({ VolumeId, CreateTime }) => [VolumeId, CreateTime]));
}

/** "id version" of the launch template that the instance came from, which EC2 notes in its tags. */
function templateOf({ Tags }: Instance): string | undefined {
  const tags = tagsFrom(Tags);
  const id = tags.get("aws:ec2launchtemplate:id");
  return id && `${id} ${tags.get("aws:ec2launchtemplate:version")}`;
}

/** A template that is gone can no longer vouch for its instance's interface, so it counts too. */
async function templatesThatSupplyInterfaces(
  ec2: Ec2,
  instances: readonly Instance[],
): Promise<Set<string | undefined>> {
  const supplying = unique(present(instances.map(templateOf))).map(async (template) => {
    const [LaunchTemplateId, version = ""] = template.split(" ");
    const answer = await ec2
      .send(new DescribeLaunchTemplateVersionsCommand({ LaunchTemplateId, Versions: [version] }))
      .catch(noneIfMissing);
    const data = answer?.LaunchTemplateVersions?.[0]?.LaunchTemplateData;
    const supplies = !data || data.NetworkInterfaces?.some((it) => it.NetworkInterfaceId && !it.DeviceIndex);
    return supplies ? [template] : [];
  });
  return new Set((await Promise.all(supplying)).flat());
}
