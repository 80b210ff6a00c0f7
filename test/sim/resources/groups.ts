import { arn, type Cloud } from "../cloud.ts";
import { refuse } from "../services/protocol.ts";
import { fitsMetadata, isReserved } from "../services/tag-rules.ts";
import type { Blueprint, Thing } from "../thing.ts";
import { at, list, type Props, record, text } from "../values.ts";
import { launch, launchTemplateVersion } from "./instances.ts";
import type { Makers } from "./maker.ts";

export const GROUP = "AWS::AutoScaling::AutoScalingGroup";
const MAX_SIZE = 50_000;

export function groupOf(cloud: Cloud, name: string): Blueprint {
  const AutoScalingGroupARN = arn("autoscaling", `autoScalingGroup:${cloud.hex(32)}:autoScalingGroupName/${name}`);
  return {
    type: GROUP,
    service: "autoscaling",
    id: name,
    keys: { name },
    data: { AutoScalingGroupName: name, AutoScalingGroupARN },
  };
}

/** The instance properties that a group or a fleet launches with. */
function launchProps(cloud: Cloud, { props }: Thing): Props {
  const config = record(props, "SpotFleetRequestConfigData");
  const LaunchTemplate =
    props.LaunchTemplate ??
    at(props, "MixedInstancesPolicy", "LaunchTemplate", "LaunchTemplateSpecification") ??
    at(props.LaunchTemplateConfigs ?? config.LaunchTemplateConfigs, "0", "LaunchTemplateSpecification");
  return {
    ...cloud.get(text(props, "LaunchConfigurationName"))?.props,
    ...record(config, "LaunchSpecifications", "0"),
    ...(props.SpotFleetRequestConfigData ? { InstanceMarketOptions: { MarketType: "spot" } } : {}),
    SubnetId: list(props, "VPCZoneIdentifier")[0],
    LaunchTemplate,
  };
}

/** Launches or terminates until the group or fleet has that many. Returns the new instances. */
export function scale(cloud: Cloud, group: Thing, size: number, label = "instance"): Thing[] {
  if (size > MAX_SIZE)
    refuse("LimitExceededFault", `The simulation launches at most ${MAX_SIZE} instances in a group.`);
  const members = group.children(label);
  for (const surplus of members.slice(size)) surplus.delete();
  const props = launchProps(cloud, group);
  const inherited = [...group.allTags].filter(([key]) => group.propagatedKeys.has(key));
  if (group.type === GROUP) inherited.push(["aws:autoscaling:groupName", group.id]);

  const template = launchTemplateVersion(cloud, props.LaunchTemplate)?.LaunchTemplateData;
  const exposesTags = text(template, "MetadataOptions", "InstanceMetadataTags") === "enabled";
  if (exposesTags && inherited.some(([key]) => !isReserved(key) && !fitsMetadata(key))) return [];

  return Array.from({ length: size - members.length }, () => {
    const instance = launch(cloud, props, (blueprint) =>
      cloud.add({ ...blueprint, of: [group, label], tags: [...(blueprint.tags ?? []), ...inherited] }),
    );
    if (group.type === GROUP) announceLaunch(cloud, group, instance);
    return instance;
  });
}

function announceLaunch(cloud: Cloud, group: Thing, instance: Thing): void {
  const Destination = instance.label === "instance" ? "AutoScalingGroup" : "WarmPool";
  const detail = { AutoScalingGroupName: group.id, EC2InstanceId: instance.id, Origin: "EC2", Destination };
  const resources = [String(group.data.AutoScalingGroupARN), arn("ec2", `instance/${instance.id}`)];
  cloud.announce("aws.autoscaling", "EC2 Instance Launch Successful", resources, detail);
}

/** Whether the group's `aws:cloudformation:` tags replace the instance's is not known. Here they do not. */
export function attachToGroup(cloud: Cloud, group: Thing, instance: Thing): void {
  Object.assign(instance, { parent: group, label: "instance" });
  group.liveChildren.add(instance);
  const inherited = Object.entries(group.tags).filter(([key]) => group.propagatedKeys.has(key));
  instance.write([...inherited, ["aws:autoscaling:groupName", group.id]], []);
  announceLaunch(cloud, group, instance);
}

export function fillWarmPool(cloud: Cloud, group: Thing, size: number): Thing[] {
  Object.assign(group.data, { WarmPoolConfiguration: { MinSize: size }, WarmPoolSize: size });
  return scale(cloud, group, size, "warm instance");
}

/** Made-up parameters may not be numbers; one instance stands in then. */
export function sizeOf(value: unknown): number {
  return Number.isInteger(Number(value)) ? Number(value) : 1;
}

/** Sizes it now, and again whenever a stack changes the size that its properties give. */
function keepSized(cloud: Cloud, group: Thing, size: (props: Props) => unknown): Thing {
  scale(cloud, group, sizeOf(size(group.props)));
  group.onUpdate = (previous) => {
    if (size(previous) !== size(group.props)) scale(cloud, group, sizeOf(size(group.props)));
  };
  return group;
}

export const groups: Makers = {
  [GROUP]({ cloud, props, name, add }) {
    const group = add(groupOf(cloud, text(props, "AutoScalingGroupName") ?? name));
    const { LaunchTemplate, MixedInstancesPolicy } = props;
    Object.assign(group.data, { LaunchTemplate, MixedInstancesPolicy });
    return keepSized(cloud, group, (now) => now.DesiredCapacity ?? now.MinSize);
  },

  "AWS::AutoScaling::WarmPool"({ cloud, props, name, add }) {
    const group = cloud.get(text(props, "AutoScalingGroupName"));
    if (group) fillWarmPool(cloud, group, sizeOf(props.MinSize));
    return add({ id: name });
  },

  "AWS::EC2::EC2Fleet"({ cloud, props, add }) {
    const id = cloud.newId("fleet");
    const fleet = add({ service: "ec2", id, data: { FleetId: id, Type: props.Type ?? "maintain" } });
    return keepSized(cloud, fleet, (now) => at(now, "TargetCapacitySpecification", "TotalTargetCapacity"));
  },

  "AWS::EC2::SpotFleet": ({ cloud, add }) =>
    keepSized(cloud, add({ service: "ec2", id: cloud.newId("sfr") }), (now) =>
      at(now, "SpotFleetRequestConfigData", "TargetCapacity"),
    ),
};
