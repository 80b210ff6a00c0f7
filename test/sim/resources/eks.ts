import { arn, type Cloud } from "../cloud.ts";
import type { Thing } from "../thing.ts";
import { at, list, type Props, record, text } from "../values.ts";
import { groupOf, scale, sizeOf } from "./groups.ts";
import { launchTemplateOf, launchTemplateVersion } from "./instances.ts";
import { addLogGroup } from "./logs.ts";
import { addInterface, type Makers, type Order, securityGroupIn, vpcOfSubnet } from "./maker.ts";

const CLUSTER = "AWS::EKS::Cluster";

interface ClusterConfig {
  readonly name: string;
  readonly roleArn: unknown;
  readonly subnet: unknown;
  readonly logs: boolean;
}

function addCluster({ cloud, add }: Order, { name, roleArn, subnet, logs }: ClusterConfig, physicalId = name): Thing {
  const id = arn("eks", `cluster/${name}`);
  const cluster = add({
    type: CLUSTER,
    service: "eks",
    id,
    physicalId,
    keys: { name },
    data: { name, arn: id, roleArn },
  });
  const [vpcId, groupName] = [vpcOfSubnet(cloud, subnet), `eks-cluster-sg-${name}`];
  const group = cloud.add({
    ...securityGroupIn(cloud, vpcId, groupName),
    of: [cluster, "cluster security group"],
    tags: Object.entries({ Name: groupName, [`kubernetes.io/cluster/${name}`]: "owned", "aws:eks:cluster-name": name }),
  });
  cluster.data.resourcesVpcConfig = { vpcId, clusterSecurityGroupId: group.id };
  cluster.attributes.ClusterSecurityGroupId = group.id;

  const renewInterfaces = () => {
    for (const old of cluster.children("control plane interface")) old.delete();
    for (let n = 0; n < 2; n++) addInterface(cloud, [cluster, "control plane interface"], subnet, `Amazon EKS ${name}`);
  };
  const startLogging = () => addLogGroup(cloud, `/aws/eks/${name}/cluster`, [cluster, "control plane log group"]);
  renewInterfaces();
  if (logs) startLogging();
  cluster.onUpdate = (previous) => {
    if (previous.Version !== cluster.props.Version) renewInterfaces();
    if (hasLogging(cluster.props)) startLogging();
  };
  return cluster;
}

function hasLogging(props: Props): boolean {
  return list(props, "Logging", "ClusterLogging", "EnabledTypes").length > 0;
}

/** EKS launches from a copy of the user's template, in a group of its own. */
function addNodes(cloud: Cloud, nodegroup: Thing, clusterName: string, name: string): Thing {
  const owners = Object.entries({ "eks:cluster-name": clusterName, "eks:nodegroup-name": name });
  const markers = Object.entries({
    [`kubernetes.io/cluster/${clusterName}`]: "owned",
    "k8s.io/cluster-autoscaler/enabled": "true",
  });
  const given = record(nodegroup.props, "LaunchTemplate");
  const users = launchTemplateVersion(cloud, {
    LaunchTemplateId: given.Id,
    LaunchTemplateName: given.Name,
    Version: given.Version,
  });
  const data = users?.LaunchTemplateData ?? {};
  const exposesTags = text(data, "MetadataOptions", "InstanceMetadataTags") === "enabled";
  const suffix = cloud.hex(12);

  const group = cloud.add({
    ...groupOf(cloud, `eks-${name}-${suffix}`),
    of: [nodegroup, "Auto Scaling group"],
    tags: [...owners, ...markers],
  });
  // Keys with a slash would stop every launch of such instances.
  for (const [key] of exposesTags ? owners : group.allTags) group.propagatedKeys.add(key);
  const template = cloud.add({
    ...launchTemplateOf(cloud, `eks-${suffix}`, data),
    of: [group, "launch template"],
    tags: owners,
  });
  const LaunchTemplateSpecification = {
    LaunchTemplateId: template.id,
    LaunchTemplateName: `eks-${suffix}`,
    Version: "1",
  };
  group.props = {
    MixedInstancesPolicy: { LaunchTemplate: { LaunchTemplateSpecification } },
    VPCZoneIdentifier: nodegroup.props.Subnets,
  };
  group.data.MixedInstancesPolicy = group.props.MixedInstancesPolicy;
  if (users) nodegroup.data.launchTemplate = { id: users.LaunchTemplateId, version: String(users.VersionNumber) };
  return group;
}

/** Something inside a cluster, whose ARN ends in a random part. */
function addPart(
  { cloud, props, add }: Order,
  kind: string,
  arnField: string,
  name: string,
  physicalId?: string,
): Thing {
  const clusterName = text(props, "ClusterName");
  const id = arn("eks", `${kind}/${clusterName}/${name.split(":").at(-1)}/${cloud.hex(32)}`);
  return add({
    service: "eks",
    id,
    physicalId,
    keys: { name: `${clusterName}|${name}` },
    data: { clusterName, [arnField]: id },
  });
}

export const eks: Makers = {
  [CLUSTER](order) {
    const { props } = order;
    const subnet = at(props, "ResourcesVpcConfig", "SubnetIds", "0");
    return addCluster(order, {
      name: text(props, "Name") ?? order.name,
      roleArn: props.RoleArn,
      subnet,
      logs: hasLogging(props),
    });
  },

  "Custom::AWSCDK-EKS-Cluster"(order) {
    const config = record(order.props, "Config");
    const name = text(config, "name") ?? order.name;
    const subnet = at(config, "resourcesVpcConfig", "subnetIds", "0");
    const physicalId = order.cloud.facts.cdkClusterIdIsName ? name : order.cloud.hex(32);
    return addCluster(order, { name, roleArn: config.roleArn, subnet, logs: config.logging !== undefined }, physicalId);
  },

  "AWS::EKS::Nodegroup"(order) {
    const { cloud, props } = order;
    const [clusterName, name] = [text(props, "ClusterName") ?? "", text(props, "NodegroupName") ?? order.name];
    const nodegroup = addPart(order, "nodegroup", "nodegroupArn", name, `${clusterName}/${name}`);
    const group = addNodes(cloud, nodegroup, clusterName, name);
    const remote = props.RemoteAccess
      ? cloud.add({
          ...securityGroupIn(cloud, vpcOfSubnet(cloud, at(props, "Subnets", "0")), `eks-remoteAccess-${cloud.hex(12)}`),
          of: [nodegroup, "remote access security group"],
        })
      : undefined;
    nodegroup.data.nodegroupName = name;
    nodegroup.data.resources = { autoScalingGroups: [{ name: group.id }], remoteAccessSecurityGroup: remote?.id };
    const size = (of: Props) => sizeOf(at(of, "ScalingConfig", "DesiredSize") ?? 2);
    scale(cloud, group, size(props));
    nodegroup.onUpdate = (previous) => {
      if (size(previous) !== size(nodegroup.props)) scale(cloud, group, size(nodegroup.props));
    };
    return nodegroup;
  },

  "AWS::EKS::Addon"(order) {
    const { ClusterName, AddonName } = order.props;
    return addPart(order, "addon", "addonArn", String(AddonName), `${ClusterName}|${AddonName}`);
  },

  "AWS::EKS::AccessEntry"(order) {
    const { ClusterName, PrincipalArn } = order.props;
    return addPart(order, "access-entry", "accessEntryArn", String(PrincipalArn), `${PrincipalArn}|${ClusterName}`);
  },

  "AWS::EKS::FargateProfile"(order) {
    const name = text(order.props, "FargateProfileName") ?? order.name;
    const physicalId = [order.props.ClusterName, name].join(order.cloud.facts.eksIdsUseSlash ? "/" : "|");
    return addPart(order, "fargateprofile", "fargateProfileArn", name, physicalId);
  },

  "AWS::EKS::IdentityProviderConfig"(order) {
    const [cluster, name] = [order.props.ClusterName, text(order.props, "IdentityProviderConfigName") ?? order.name];
    const physicalId = order.cloud.facts.eksIdsUseSlash ? `${cluster}/oidc/${name}` : `${name}|${cluster}|oidc`;
    return addPart(order, "identityproviderconfig", "identityProviderConfigArn", name, physicalId);
  },

  "AWS::EKS::Capability": (order) => addPart(order, "capability", "arn", order.name),
  "AWS::EKS::PodIdentityAssociation": (order) => addPart(order, "podidentityassociation", "associationArn", order.name),
};
