import { describe, expect, test } from "vitest";
import { bothWays, deployed, metadataTags, resource, withMacro } from "../sim/shorthand.ts";

// GetTemplate gives "?" for every character outside ASCII.

const server = (tags, attributes?) =>
  resource("EC2::Instance", { Tags: Object.entries(tags).map(([Key, Value]) => ({ Key, Value })) }, attributes);

test.each([
  ["a value", { Site: "München" }, {}],
  ["a real question mark", { "why?": "https://example.com/?a=1" }, {}],
  ["two keys of the same length", { 部署: "開発", 環境: "本番" }, {}],
  ["a key as long as one of the stack's", { 部署: "開発" }, { 環境: "本番" }],
  ["a key that the stack gives too", { 部署: "開発" }, { 部署: "営業" }],
])("own tags reach a child intact: %s", async (_name, own, stackTags) => {
  const { stack } = await deployed(withMacro({ Server: server(own) }, { FailOn: "Skipped" }), stackTags);
  expect(stack.status).toBe("CREATE_COMPLETE");
  expect(stack.thing("Server").child("root volume").tags).toEqual({ ...stackTags, ...own });
});

test("a person's key that could be the own one is not passed on, and nothing is lost", async () => {
  const { stack, update, skipped } = await deployed(withMacro({ Server: server({ 部署: "開発" }) }));
  stack.thing("Server").tag({ 担当: "x" });
  await update({ tags: { team: "a" } });
  expect(stack.thing("Server").child("root volume").tags).toEqual({ 部署: "開発", team: "a" });
  expect(skipped("unresolved")).toHaveLength(2);
});

describe.each(bothWays)("%s", (_name, facts) => {
  test("settings are written intact, during the deploy too, and exclusions hold", async () => {
    const Name = { "Fn::Sub": "東京 ${AWS::StackName} 🗼 [U+41]" };
    const template = withMacro(
      { Ip: resource("EC2::EIP", {}, metadataTags({ Name })) },
      { Tags: { 部署: "Zürich?" }, ExcludeTagKeys: ["社内*"] },
    );
    const { aws, stack } = await deployed(template, { 社内秘: "x" }, { facts: { ...facts, stackTags: "never" } });
    expect(stack.thing("Ip").tags).toEqual({ Name: "東京 web 🗼 [U+41]", 部署: "Zürich?" });
    expect(aws.writes()).toHaveLength(1);
  });
});

test("a YAML template is still read when a value opens with such a character", async () => {
  const template = `
Description: ★ Web tier
Resources:
  Server:
    Type: AWS::EC2::Instance
    Properties:
      Tags: [{Key: Name, Value: ★ web}]`;
  const { stack } = await deployed(template, { "tag-propagator": "enabled" });
  expect(stack.thing("Server").child("root volume").tags).toEqual({ Name: "★ web" });
});
