/**
 * The ways to turn a reference (a physical id, or what a parent says of its child) into things and their tags,
 * by the adapter that does it.
 */
export const lookups = {
  ec2: [
    "ec2Id",
    "address",
    "keyPair",
    "placementGroup",
    "securityGroup",
    "ipamAllocation",
    "instance",
    "fleetInstances",
    "spotFleetInstances",
    "mainRouteTable",
    "defaultNetworkAcl",
    "defaultSecurityGroup",
    "natGateway",
    "vpcEndpoint",
    "transitGateway",
    "vpnAttachment",
    "controlPlaneInterfaces",
    "loadBalancerInterfaces",
    "resolverInterfaces",
    "attachmentInterfaces",
  ],
  iam: ["role", "user", "instanceProfile", "policy", "oidcProvider", "samlProvider", "serverCertificate", "mfaDevice"],
  eks: ["cluster", "nodegroup", "addon", "accessEntry", "fargateProfile", "identityProviderConfig", "eksArn"],
  autoscaling: ["group", "groupWithoutMembers"],
  logs: [
    "logGroup",
    "functionLogGroup",
    "logDestination",
    "delivery",
    "deliverySource",
    "deliveryDestination",
    "logsArn",
  ],
} as const;

export type Service = keyof typeof lookups;
export type Lookup<S extends Service = Service> = (typeof lookups)[S][number];

const services = Object.fromEntries(
  Object.entries(lookups).flatMap(([service, names]) => names.map((name) => [name, service])),
) as Readonly<Record<Lookup, Service>>;

export function serviceOfLookup(lookup: Lookup): Service {
  return services[lookup];
}
