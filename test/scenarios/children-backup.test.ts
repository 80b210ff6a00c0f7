import { expect, test } from "vitest";
import { deployed, nodeGroup, resource, withMacro } from "../sim/shorthand.ts";

const Server = resource("EC2::Instance");
const tags = { "is-production": "true", team: "a" };
const byTag = {
  ListOfTags: [{ ConditionType: "STRINGEQUALS", ConditionKey: "is-production", ConditionValue: "true" }],
};
const when = (operator, ConditionValue, Resources = ["*"]) => ({
  Resources,
  Conditions: { [operator]: [{ ConditionKey: "aws:ResourceTag/is-production", ConditionValue }] },
});
const INSTANCES = "arn:aws:ec2:*:*:instance/*";
const VOLUMES = "arn:aws:ec2:*:*:volume/*";

async function backedUp(selection, template = withMacro({ Server })) {
  const scene = await deployed(template, {}, { facts: { pageSize: 1 } });
  scene.aws.backUp("unrelated", { Resources: ["arn:aws:rds:*"] });
  scene.aws.backUp("nightly", selection);
  return { ...scene, volume: scene.stack.things().find(({ label }) => label === "root volume") };
}

test.each([
  ["a list of tags", byTag],
  ["a condition", when("StringEquals", "true")],
  ["a condition with a wildcard", when("StringLike", "tr*")],
  ["a condition on instances and volumes", when("StringEquals", "true", [INSTANCES, VOLUMES])],
  ["all instances, and a list of tags", { ...byTag, Resources: [INSTANCES] }],
])("a selection by %s keeps its key off the volume, and the plan is named", async (_form, selection) => {
  const { stack, volume, update, skipped } = await backedUp(selection);
  await update({ tags });
  expect([volume.tags, stack.thing("Server").child("primary interface").tags]).toEqual([{ team: "a" }, tags]);
  expect(skipped("double-backup")).toMatchObject([
    { key: "is-production", detail: expect.stringContaining("nightly") },
  ]);
});

test.each([
  ["takes only instances", when("StringEquals", "true", [INSTANCES])],
  ["takes only volumes", when("StringEquals", "true", [VOLUMES])],
  ["leaves volumes out", { ...byTag, NotResources: [VOLUMES] }],
  ["has the volume already", { Resources: ["*"] }],
  ["wants another value", when("StringEquals", "false")],
  ["shuns the value", when("StringNotEquals", "true")],
])("a selection that %s holds nothing back", async (_form, selection) => {
  const { volume, update } = await backedUp(selection);
  await update({ tags });
  expect(volume.tags).toEqual(tags);
});

test("a node that gets the key in the same run as its volume counts as covered", async () => {
  const { volume, update } = await backedUp(byTag, withMacro({ Nodes: nodeGroup(1) }));
  await update({ tags });
  expect([volume.parent.tags["is-production"], volume.tags]).toEqual(["true", { team: "a" }]);
});

test("ForceTagKeys releases the key", async () => {
  const { volume, update } = await backedUp(byTag, withMacro({ Server }, { ForceTagKeys: ["is-*"] }));
  await update({ tags });
  expect(volume.tags).toEqual(tags);
});

test("AWS Backup is asked once, and only when a volume is about to get a tag", async () => {
  const { aws, update } = await deployed(withMacro({ Server, Other: Server }), { team: "a", old: "x" });
  expect(aws.calls("backup:ListBackupPlans")).toHaveLength(1);
  aws.forget();
  await update({ tags: { team: "a" } });
  await aws.deploy("net", { template: withMacro({ Vpc: resource("EC2::VPC") }), tags });
  expect(aws.writes().map(({ command }) => command)).toEqual(["DeleteTags", "CreateTags"]);
  expect(aws.calls("backup")).toEqual([]);
});

test("while AWS Backup cannot be read, volumes wait and everything else goes on", async () => {
  const { aws, stack, volume, update, skipped } = await backedUp(byTag);
  const allow = aws.inject({ on: "backup", do: { error: "AccessDeniedException" } });
  await update({ tags });
  expect([volume.tags, stack.thing("Server").child("primary interface").tags]).toEqual([{}, tags]);
  expect(skipped("denied")).toMatchObject(Array(2).fill({ detail: expect.stringContaining("AWS Backup") }));

  allow();
  aws.sweep();
  await aws.settle();
  expect(volume.tags).toEqual({ team: "a" });
});

test("a selection that the stack itself declares counts from the first deploy", async () => {
  const template = withMacro({
    Server,
    Role: resource("IAM::Role"),
    Plan: resource("Backup::BackupPlan", { BackupPlan: { BackupPlanName: "nightly" } }, { DependsOn: "Role" }),
    Selection: resource("Backup::BackupSelection", { BackupPlanId: { Ref: "Plan" }, BackupSelection: byTag }),
  });
  const { stack } = await deployed(template, tags);
  expect(stack.thing("Server").child("root volume").tags).toEqual({ team: "a" });
});
