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

export function serviceOfLookup(lookup: Lookup): Service {
  const services = Object.keys(lookups) as Service[];
  return services.find((service) => (lookups[service] as readonly Lookup[]).includes(lookup)) as Service;
}
