import { expect, test } from "vitest";
import { simulate } from "../sim/index.ts";
import { deployed, metadataTags, nodeGroup, resource, valuesOf, withMacro } from "../sim/shorthand.ts";

const team = { team: "a" };

test("a type in ExcludeResources keeps children of that type untagged too, with theirs", async () => {
  const template = withMacro(
    { Server: resource("EC2::Instance"), Nodes: nodeGroup(1) },
    { ExcludeResources: ["AWS::EC2::Volume", "AWS::AutoScaling::*"] },
  );
  const { stack, skipped } = await deployed(template, team);

  expect(stack.thing("Server").child("primary interface").tags).toEqual(team);
  const excluded = [stack.thing("Server").child("root volume"), ...stack.thing("Nodes").family().slice(1)];
  expect(
    valuesOf(
      "team",
      excluded.filter(({ type }) => type !== "AWS::EC2::SecurityGroup"),
    ),
  ).toEqual([undefined]);
  expect(skipped("excluded-resource")).toMatchObject([{ count: 2 }]);
});

test("a Metadata tag that loses to the resource's own is reported", async () => {
  const Ip = resource("EC2::EIP", { Tags: [{ Key: "Name", Value: "old" }] }, metadataTags({ Name: "new" }));
  const { stack, skipped } = await deployed(withMacro({ Ip }));
  expect(stack.thing("Ip").tags).toEqual({ Name: "old" });
  expect(skipped("overridden")).toMatchObject([{ key: "Name" }]);
});

test("FailOn: Skipped does not fail over an own tag that CloudFormation has yet to write", async () => {
  const Server = (Value) => resource("EC2::Instance", { Tags: [{ Key: "v", Value }] }, { DependsOn: "TagPropagator" });
  const { stack, update } = await deployed(withMacro({ Server: Server("1") }, { FailOn: "Skipped" }));
  await update({ template: withMacro({ Server: Server("2"), Ip: resource("EC2::EIP") }, { FailOn: "Skipped" }) });
  expect([stack.status, valuesOf("v", stack.thing("Server").family())]).toEqual(["UPDATE_COMPLETE", ["2"]]);
});

test("a function that logs elsewhere has no claim on the log group of its name", async () => {
  const Api = resource("Lambda::Function", { FunctionName: "api", LoggingConfig: { LogGroup: "/shared" } });
  const { aws, update } = await deployed(withMacro({ Api }));
  const namesake = aws.create("AWS::Logs::LogGroup", { LogGroupName: "/aws/lambda/api" });
  await update({ tags: team });
  expect(namesake.tags).toEqual({});
});

test("a log group that a deleted stack once declared is the child of the function that makes it anew", async () => {
  const Api = resource("Lambda::Function", { FunctionName: "api" });
  const { aws, stack } = await deployed(
    withMacro({ Api, Logs: resource("Logs::LogGroup", { LogGroupName: "/aws/lambda/api" }) }),
    team,
  );
  await stack.delete();

  const successor = await aws.deploy("successor", { template: withMacro({ Api }), tags: { team: "b" } });
  const logGroup = aws.run(successor.thing("Api"));
  await aws.settle();
  expect(logGroup.tags).toEqual({ team: "b" });
});

test("a template that cannot be read leaves own tags unknown, and the stack's still go on", async () => {
  const Server = resource("EC2::Instance", { Tags: [{ Key: "env", Value: "own" }] });
  const { aws, stack, update, skipped } = await deployed(withMacro({ Server }));
  stack.revision.body = "Resources: {";
  await update({ tags: { ...team, env: "stack" } });
  expect(stack.thing("Server").child("root volume").tags).toEqual({ ...team, env: "own" });
  expect(skipped("unresolved")).toMatchObject([
    { key: "env" },
    { detail: expect.stringContaining("cannot read the template") },
  ]);
  expect(aws.queue.deadLetters).toEqual([]);
});

test("an excluded type of child is not even read, so a denial of it fails nothing", async () => {
  const aws = await simulate();
  aws.inject({ on: "logs", do: { error: "AccessDeniedException" } });
  const settings = { ExcludeResources: ["AWS::Logs::LogGroup"], FailOn: "Error" };
  const stack = await aws.deploy("web", {
    template: withMacro({ Api: resource("Lambda::Function") }, settings),
    tags: team,
  });
  expect([stack.status, aws.calls("logs")]).toEqual(["CREATE_COMPLETE", []]);
});

test("a retained log group keeps its tags when its stack is deleted, though it bears another's function's name", async () => {
  const Logs = resource(
    "Logs::LogGroup",
    { LogGroupName: "/aws/lambda/api" },
    { DeletionPolicy: "Retain", ...metadataTags({ Keep: "me" }) },
  );
  const { aws, stack } = await deployed(withMacro({ Logs }));
  const logGroup = stack.thing("Logs");
  await stack.delete();
  logGroup.allTags.delete("aws:cloudformation:stack-id");

  await aws.deploy("other", {
    template: withMacro({ Api: resource("Lambda::Function", { FunctionName: "api" }) }),
    tags: team,
  });
  await aws.settle();
  expect(logGroup.tags).toEqual({ Keep: "me" });
});

test("a batch of nested stacks reads their parent's template once", async () => {
  const aws = await simulate();
  const children = ["A", "B", "C", "D"].map((id) => [id, resource("CloudFormation::Stack", { TemplateURL: "child" })]);
  const root = await aws.deploy("root", { template: withMacro(Object.fromEntries(children), { Tags: team }) });
  await aws.settle();
  aws.notify(root);
  await aws.queue.deliver();
  aws.forget();

  await aws.settle();
  expect(aws.logs("reconciled")).toHaveLength(4);
  expect(aws.calls("cloudformation:GetTemplate").filter(({ input }) => input.StackName === root.id)).toHaveLength(1);
});
