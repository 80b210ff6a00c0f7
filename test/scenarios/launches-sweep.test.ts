import { expect, test } from "vitest";
import { simulate } from "../sim/index.ts";
import { deployed, nodeGroup, resource, valuesOf, withMacro } from "../sim/shorthand.ts";

const Resources = { Server: resource("EC2::Instance") };

test("the sweep heals lost events and deleted tags, and finds what no event announces", async () => {
  const Fleet = resource("EC2::SpotFleet", { SpotFleetRequestConfigData: { TargetCapacity: 0 } });
  const { aws, stack } = await deployed(withMacro({ ...Resources, Fleet, Nodes: nodeGroup(0) }), { cc: "1", old: "x" });
  await stack.update({ tags: { cc: "2" } });
  aws.scale(stack.thing("Nodes"), 1);
  aws.scale(stack.thing("Fleet"), 1);
  stack.thing("Server").child("root volume").untag("cc");
  aws.queue.messages.clear();

  aws.sweep();
  await aws.settle();
  expect([valuesOf("cc", stack.things()), valuesOf("old", stack.things())]).toEqual([["2"], [undefined]]);
});

test("the sweep finds the managed stacks in one listing, and visits no other", async () => {
  const aws = await simulate();
  aws.templates.set("child", { Resources });
  const deploy = (name, template, state?) => aws.deploy(name, { template, tags: state && { "tag-propagator": state } });
  const root = await deploy("root", withMacro({ Child: resource("CloudFormation::Stack", { TemplateURL: "child" }) }));
  const managed = [
    root,
    root.nested("Child"),
    await deploy("macro", withMacro(Resources)),
    await deploy("tag", { Resources }, "enabled"),
  ];
  await deploy("plain", { Resources });
  await deploy("disabled", withMacro(Resources), "disabled");
  await (await deploy("deleted", withMacro(Resources))).delete();
  await (await deploy("opted-out", withMacro(Resources))).update({ tags: { "tag-propagator": "disabled" } });
  aws.queue.messages.clear();
  aws.forget();

  aws.sweep();
  await aws.queue.deliver();
  expect(aws.calls("cloudformation")).toMatchObject([{ command: "DescribeStacks" }]);
  await aws.settle();
  expect(aws.logs("swept")).toMatchObject([{ queued: 4 }]);
  expect(
    aws
      .logs("reconciled")
      .map(({ stackId }) => stackId)
      .sort(),
  ).toEqual(managed.map(({ id }) => id).sort());
});

test("a stack that drops the macro leaves the sweep, even if its event is lost", async () => {
  const { aws, stack } = await deployed(withMacro(Resources), { cc: "1" });
  await stack.update({ template: { Resources }, tags: { cc: "2" } });
  aws.queue.messages.clear();
  for (const _ of [1, 2]) {
    aws.sweep();
    await aws.settle();
  }
  expect(aws.logs("swept").at(-1)).toMatchObject({ queued: 0 });
  expect(stack.thing("Server").child("root volume").tags).toEqual({ cc: "1" });
});

test("the sweep finds a stack that opted out and in again, though the last event is lost", async () => {
  const { aws, stack, update } = await deployed(withMacro(Resources), { cc: "1" });
  await update({ tags: { "tag-propagator": "disabled" } });
  await stack.update({ tags: { cc: "2" } });
  aws.queue.messages.clear();
  aws.sweep();
  await aws.settle();
  expect(valuesOf("cc", stack.things())).toEqual(["2"]);
});

test("a large sweep is spread over time", async () => {
  const aws = await simulate({ install: { SCOPE: "AllStacks" } });
  for (let n = 0; n < 50; n++) await aws.deploy(`s${n}`, { template: { Resources: { Q: resource("SQS::Queue") } } });
  aws.queue.messages.clear();

  aws.sweep();
  await aws.queue.deliver();
  const delays = aws
    .calls("sqs:SendMessageBatch")
    .flatMap(({ input }) => input.Entries.map((entry) => entry.DelaySeconds));
  expect(delays.sort((a, b) => a - b)).toEqual([...Array(30).fill(0), ...Array(10).fill(20), ...Array(10).fill(40)]);
});

test("one stack's record in a newer format does not keep the sweep from the others", async () => {
  const { aws, stack } = await deployed(withMacro(Resources), { cc: "1" });
  const newer = await aws.deploy("newer", { template: { Resources } });
  await aws.ledger.put({ id: { S: `stack#${newer.id}` }, format: { N: "2" } });
  stack.thing("Server").child("root volume").untag("cc");

  aws.sweep();
  await aws.settle();
  expect(valuesOf("cc", stack.things())).toEqual(["1"]);
});

test("stacks that use up the watcher's time do not take the rest of their batch to the dead-letter queue", async () => {
  const aws = await simulate({ install: { SCOPE: "AllStacks" } });
  const stacks = [];
  for (const name of ["slow1", "slow2", "a", "b"])
    stacks.push(await aws.deploy(name, { template: { Resources }, tags: { cc: "1" } }));
  aws.inject({ on: ({ input }) => /slow/.test(input.StackName ?? ""), do: "hang" });

  await aws.settle();
  expect(
    valuesOf(
      "cc",
      stacks.slice(2).flatMap((stack) => stack.things()),
    ),
  ).toEqual(["1"]);
  expect(aws.queue.deadLetters).toHaveLength(2);
});
