import {
  CreateTagsCommand,
  DeleteTagsCommand,
  DescribeTagsCommand,
  EC2Client,
  RunInstancesCommand,
} from "@aws-sdk/client-ec2";
import { expect, test } from "vitest";
import { Account, simulate, tagList } from "./index.ts";

const ec2 = new EC2Client();
const fiftyOne = Object.fromEntries(Array.from({ length: 51 }, (_, n) => [`k${n}`, "v"]));
const exposed = { MetadataOptions: { InstanceMetadataTags: "enabled" } };

test.each([
  ["a reserved key", "AWS::EC2::Volume", {}, { "AWS:x": "1" }, /reserved/],
  ["a 51st tag", "AWS::EC2::Volume", {}, fiftyOne, /maximum number/],
  ["a long value", "AWS::EC2::Volume", {}, { a: "x".repeat(257) }, /256/],
  ["a key that instance metadata cannot show", "AWS::EC2::Instance", exposed, { "a b": "1" }, /not a valid tag key/],
  ["a comma in IAM", "AWS::IAM::InstanceProfile", {}, { a: "1,2" }, /pattern/],
  ["two spellings on a role", "AWS::IAM::Role", {}, { a: "1", A: "2" }, /Duplicate/],
  ["a reserved value in EKS", "AWS::EKS::Cluster", {}, { a: "aws:x" }, /reserved/],
])("%s is refused, with the rest of its request", async (_name, type, props, tags, message) => {
  const thing = (await simulate()).create(type, props);
  expect(() => thing.tag({ fine: "1", ...tags })).toThrow(message);
  expect(thing.tags).toEqual({});
});

test("one missing id fails a whole EC2 write", async () => {
  const volume = (await simulate()).create("AWS::EC2::Volume");
  const write = ec2.send(new CreateTagsCommand({ Resources: [volume.id, "vol-0"], Tags: [{ Key: "a", Value: "1" }] }));
  await expect(write).rejects.toThrow("The volume 'vol-0' does not exist");
  expect(volume.tags).toEqual({});
});

test.each([
  ["another value deletes nothing", [{ Key: "a", Value: "2" }], { a: "1", b: "2" }],
  ["no value deletes the key", [{ Key: "a" }], { b: "2" }],
  ["no tags deletes them all", undefined, {}],
])("DeleteTags with %s", async (_name, Tags, left) => {
  const volume = (await simulate()).create("AWS::EC2::Volume", { Tags: tagList({ a: "1", b: "2" }) });
  await ec2.send(new DeleteTagsCommand({ Resources: [volume.id], Tags }));
  expect(volume.tags).toEqual(left);
});

test("a lagging read shows the tags as they were", async () => {
  const aws = await simulate();
  const volume = aws.create("AWS::EC2::Volume", { Tags: tagList({ a: "old" }) });
  const read = () => ec2.send(new DescribeTagsCommand({ Filters: [{ Name: "resource-id", Values: [volume.id] }] }));
  aws.facts.ec2LagSeconds = 600;
  volume.tag({ a: "new" });
  expect((await read()).Tags).toMatchObject([{ Value: "old" }]);
  aws.advance(600);
  expect((await read()).Tags).toMatchObject([{ Value: "new" }]);
});

test("a call that the simulation lacks fails the test, even if the caller swallows the error", async () => {
  const aws = await Account.open();
  await ec2.send(new RunInstancesCommand({ MinCount: 1, MaxCount: 1 })).catch(() => undefined);
  await expect(aws.close()).rejects.toThrow("no ec2:RunInstances");
});
