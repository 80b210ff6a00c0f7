import {
  DescribeAddressesCommand,
  DescribeKeyPairsCommand,
  DescribePlacementGroupsCommand,
  paginateDescribeSecurityGroups,
  paginateDescribeVpcs,
} from "@aws-sdk/client-ec2";
import type { Sightings } from "../../app/ports.ts";
import { type Finder, sightingsBy } from "../adapter.ts";
import { byId, type Ec2, literally, sighting, where } from "./read.ts";

/** Types whose physical id is not the id that EC2 tags them by. */
export function namedFinders(ec2: Ec2): Record<"address" | "keyPair" | "placementGroup" | "securityGroup", Finder> {
  return {
    async address(publicIps) {
      const addresses = await where(
        "public-ip",
        publicIps,
        async (input) => (await ec2.send(new DescribeAddressesCommand(input))).Addresses,
      );
      return sightingsBy(
        addresses,
        (it) => it.PublicIp,
        (it) => sighting(it.AllocationId, it.Tags),
      );
    },
    async keyPair(names) {
      const pairs = await where(
        "key-name",
        names.map(literally),
        async (input) => (await ec2.send(new DescribeKeyPairsCommand(input))).KeyPairs,
      );
      return sightingsBy(
        pairs,
        (it) => it.KeyName,
        (it) => sighting(it.KeyPairId, it.Tags),
      );
    },
    async placementGroup(names) {
      const groups = await where(
        "group-name",
        names.map(literally),
        async (input) => (await ec2.send(new DescribePlacementGroupsCommand(input))).PlacementGroups,
      );
      return sightingsBy(
        groups,
        (it) => it.GroupName,
        (it) => sighting(it.GroupId, it.Tags),
      );
    },
    async securityGroup(references) {
      // EC2 allows no group a name that starts with sg-.
      const ids = references.filter((reference) => reference.startsWith("sg-"));
      const names = references.filter((reference) => !reference.startsWith("sg-"));
      return new Map(
        (await Promise.all([byId(ec2, ids), groupsInDefaultVpc(ec2, names)])).flatMap((found) => [...found]),
      );
    },
  };
}

/** A group without a `VpcId` goes by its name, which other VPCs may use too. */
async function groupsInDefaultVpc(ec2: Ec2, names: readonly string[]): Promise<Sightings> {
  if (names.length === 0) return new Map();
  const [vpc] = await where("is-default", ["true"], (input) =>
    ec2.list(paginateDescribeVpcs, input, (page) => page.Vpcs),
  );
  if (!vpc?.VpcId) return new Map();
  const groups = await where(
    "group-name",
    names.map(literally),
    (input) => ec2.list(paginateDescribeSecurityGroups, input, (page) => page.SecurityGroups),
    { "vpc-id": vpc.VpcId },
  );
  return sightingsBy(
    groups,
    (it) => it.GroupName,
    (it) => sighting(it.GroupId, it.Tags),
  );
}
