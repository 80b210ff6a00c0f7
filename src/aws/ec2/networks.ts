import {
  paginateDescribeNatGateways,
  paginateDescribeNetworkAcls,
  paginateDescribeRouteTables,
  paginateDescribeSecurityGroups,
  paginateDescribeTransitGatewayAttachments,
  paginateDescribeTransitGateways,
  paginateDescribeVpcEndpoints,
  type VpcEndpoint,
} from "@aws-sdk/client-ec2";
import { present, unique } from "../../model/collections.ts";
import { type Finder, sightingsBy } from "../adapter.ts";
import { noneIfMissing } from "../faults.ts";
import { type Ec2, sighting, where } from "./read.ts";

type NetworkLookup =
  | "mainRouteTable"
  | "defaultNetworkAcl"
  | "defaultSecurityGroup"
  | "natGateway"
  | "vpcEndpoint"
  | "transitGateway"
  | "vpnAttachment";

export function networkFinders(ec2: Ec2): Record<NetworkLookup, Finder> {
  return {
    async mainRouteTable(vpcIds) {
      const tables = await where(
        "vpc-id",
        vpcIds,
        (input) => ec2.list(paginateDescribeRouteTables, input, (page) => page.RouteTables),
        { "association.main": "true" },
      );
      return sightingsBy(
        tables,
        (it) => it.VpcId,
        (it) => sighting(it.RouteTableId, it.Tags),
      );
    },
    async defaultNetworkAcl(vpcIds) {
      const acls = await where(
        "vpc-id",
        vpcIds,
        (input) => ec2.list(paginateDescribeNetworkAcls, input, (page) => page.NetworkAcls),
        { default: "true" },
      );
      return sightingsBy(
        acls,
        (it) => it.VpcId,
        (it) => sighting(it.NetworkAclId, it.Tags),
      );
    },
    async defaultSecurityGroup(vpcIds) {
      const groups = await where(
        "vpc-id",
        vpcIds,
        (input) => ec2.list(paginateDescribeSecurityGroups, input, (page) => page.SecurityGroups),
        { "group-name": "default" },
      );
      return sightingsBy(
        groups,
        (it) => it.VpcId,
        (it) => sighting(it.GroupId, it.Tags),
      );
    },
    async natGateway(ids) {
      const gateways = await where("nat-gateway-id", ids, ({ Filters }) =>
        ec2.list(paginateDescribeNatGateways, { Filter: Filters }, (page) => page.NatGateways),
      );
      return sightingsBy(
        gateways,
        (it) => it.NatGatewayId,
        ({ NatGatewayId, Tags, NatGatewayAddresses = [] }) =>
          sighting(NatGatewayId, Tags, {
            interfaces: present(NatGatewayAddresses.map((address) => address.NetworkInterfaceId)),
          }),
      );
    },
    async vpcEndpoint(ids) {
      return sightingsBy(
        await describeEndpoints(ec2, ids),
        (it) => it.VpcEndpointId,
        (it) => sighting(it.VpcEndpointId, it.Tags, { interfaces: it.NetworkInterfaceIds ?? [] }),
      );
    },
    async transitGateway(ids) {
      const gateways = await where("transit-gateway-id", ids, (input) =>
        ec2.list(paginateDescribeTransitGateways, input, (page) => page.TransitGateways),
      );
      return sightingsBy(
        gateways,
        (it) => it.TransitGatewayId,
        ({ TransitGatewayId, Tags, Options }) => {
          const tables = [Options?.AssociationDefaultRouteTableId, Options?.PropagationDefaultRouteTableId];
          return sighting(TransitGatewayId, Tags, { defaultRouteTables: unique(present(tables)).filter(Boolean) });
        },
      );
    },
    async vpnAttachment(vpnIds) {
      const attachments = await where(
        "resource-id",
        vpnIds,
        (input) => ec2.list(paginateDescribeTransitGatewayAttachments, input, (page) => page.TransitGatewayAttachments),
        { "resource-type": "vpn" },
      );
      const living = attachments.filter(({ State }) => State !== "deleted");
      return sightingsBy(
        living,
        (it) => it.ResourceId,
        (it) => sighting(it.TransitGatewayAttachmentId, it.Tags),
      );
    },
  };
}

/** By id, since emulators lack this call's filter. One vanished id fails the call, and then each is asked for alone. */
async function describeEndpoints(ec2: Ec2, ids: readonly string[]): Promise<VpcEndpoint[]> {
  const endpoints = await ec2
    .list(paginateDescribeVpcEndpoints, { VpcEndpointIds: [...ids] }, (page) => page.VpcEndpoints)
    .catch(noneIfMissing);
  if (endpoints || ids.length === 1) return endpoints ?? [];
  return (await Promise.all(ids.map((id) => describeEndpoints(ec2, [id])))).flat();
}
