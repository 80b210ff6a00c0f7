import { expect, test } from "vitest";
import { DENIAL, quiet, Server, THROTTLE, tagSetsOf, templateOf, volumeOf, waiting, web } from "../fixtures/stacks.ts";
import { type Fault, simulate } from "../sim/index.ts";

const DOWN = { error: "InternalServerError" };

test.each<[string, Fault, string]>([
  ["tagging is denied", { on: "ec2:CreateTags", do: DENIAL }, "denied"],
  ["EC2 keeps throttling", { on: "ec2", do: THROTTLE }, "throttled"],
  ["CloudFormation keeps throttling", { on: "cloudformation", do: { error: "Throttling" } }, "throttled"],
  ["the ledger is down", { on: "dynamodb", do: DOWN }, "ledger-unavailable"],
  ["the ledger takes no record", { on: "dynamodb:BatchWriteItem", do: DOWN }, "ledger-unavailable"],
  ["the ledger is gone", { on: "dynamodb", do: { error: "ResourceNotFoundException" } }, "ledger-missing"],
  ["the ledger hangs", { on: "dynamodb", do: "hang" }, "timeout"],
  ["time runs out in a write", { on: "ec2:CreateTags", do: "hang" }, "timeout"],
])("when %s, the deploy succeeds with the reason, and queued work finishes the job", async (_when, fault, reason) => {
  const aws = await simulate();
  const heal = aws.inject(fault);
  const stack = await aws.deploy("web", { template: web(), tags: { team: "a" }, pause: "applied" });

  expect(aws.invocations("tagger").map(({ outcome }) => outcome)).toEqual(["returned"]);
  expect(stack.attribute("TagPropagator", "Summary")).toContain(`${reason}=`);
  expect(aws.logs("reconciled")[0].reasons).toHaveProperty(reason);
  expect(volumeOf(stack).tags).toEqual({});
  expect(waiting(aws)).toEqual([{ stackId: stack.id }]);

  heal();
  await aws.settle();
  expect(tagSetsOf(stack)).toEqual([{ team: "a" }]);
});

test("the deploy succeeds when all of AWS hangs, the queue included", async () => {
  const aws = await simulate();
  aws.inject({ on: "*", do: "hang" });
  const stack = await aws.deploy("web", { template: web(), tags: { team: "a" } });
  expect(stack.status).toBe("CREATE_COMPLETE");
  expect(aws.invocations("tagger").map(({ outcome }) => outcome)).toEqual(["returned"]);
});

test("a busy lease delays the tags, and not the deploy", async () => {
  const { aws, stack } = await quiet({});
  aws.inject({ on: "ec2", do: "crash", times: 1 });
  aws.notify(stack);
  await aws.queue.deliver();
  await stack.update({ template: web({ Tags: { team: "a" } }) });

  expect(stack.status).toBe("UPDATE_COMPLETE");
  expect(stack.attribute("TagPropagator", "Summary")).toContain("busy=1");
  expect(waiting(aws)).toContainEqual({ stackId: stack.id });
  expect(aws.writes()).toEqual([]);
  await aws.settle();
  expect(tagSetsOf(stack)).toEqual([{ team: "a" }]);
});

test.each([
  ["can", []],
  ["cannot", [{ on: "cloudformation", do: { error: "AccessDenied" } }]],
] as const)(
  "FailOn: Error fails an update on a denial, but not its rollback, if the stack %s be read",
  async (_can, faults) => {
    const { aws, stack } = await quiet({}, web({ FailOn: "Error" }));
    aws.inject({ on: "ec2", do: DENIAL });
    await stack.update({ template: web({ FailOn: "Error", Tags: { team: "a" } }), pause: "rollback-started" });
    expect(stack.reason).toMatch(/FailOn is set.*denied=/);

    for (const fault of faults) aws.inject(fault);
    await stack.resume();
    expect(aws.invocations("tagger")).toHaveLength(2);
    expect(stack.status).toBe("UPDATE_ROLLBACK_COMPLETE");
  },
);

test.each([
  ["Never", "UPDATE_COMPLETE"],
  ["Error", "UPDATE_COMPLETE"],
  ["Skipped", "UPDATE_ROLLBACK_COMPLETE"],
])("with FailOn: %s, a conflict ends in %s", async (FailOn, status) => {
  const { stack } = await quiet({}, web({ FailOn }));
  volumeOf(stack).tag({ team: "theirs" });
  await stack.update({ template: web({ FailOn, Tags: { team: "a" } }) });
  expect([stack.status, volumeOf(stack).tags]).toEqual([status, { team: "theirs" }]);
});

test("a main route table that cannot be read fails the update, but not its rollback", async () => {
  const Route = { Type: "AWS::EC2::Route", Properties: { RouteTableId: { "Fn::GetAtt": ["Vpc", "MainRouteTable"] } } };
  const { aws, stack } = await quiet({}, templateOf({ Vpc: { Type: "AWS::EC2::VPC" }, Route }));
  const table = stack.thing("Vpc").child("main route table");
  aws.inject({ on: "ec2", do: DENIAL });
  await stack.update({ replace: ["Vpc"] });

  expect(stack.status).toBe("UPDATE_ROLLBACK_COMPLETE");
  expect(stack.thing("Route").props.RouteTableId).toBe(table.id);
});

test("a forged request gets that stack's ordinary run, and an answer of counts and reason codes", async () => {
  const { aws, stack } = await quiet({ team: "secret" });
  const unmanaged = await aws.deploy("other", { template: { Resources: { Server } }, tags: { team: "b" } });
  const target = aws.create("AWS::EC2::Volume");
  volumeOf(stack).tag({ team: "theirs" });
  const forge = (StackId: string) =>
    aws.askTagger({
      RequestType: "Create",
      ResourceType: "Custom::Tagger",
      StackId,
      ResourceProperties: { Resources: [target.id], Tags: { admin: "true" }, FailOn: "Skipped" },
    });

  for (const [StackId, Summary] of [
    [stack.id, "things=4 written=0 right=3 skipped=1 (conflict=1)"],
    [unmanaged.id, "not-managed"],
    ["nowhere", "things=0 written=0 right=0 skipped=0 (no-stack=1)"],
  ]) {
    const answer = await forge(StackId);
    expect(answer).toEqual({ StackId, Status: "SUCCESS", PhysicalResourceId: "TagPropagator", Data: { Summary } });
  }
  expect(aws.writes()).toEqual([]);
});

test("a stack still deletes after the product is uninstalled", async () => {
  const { aws, stack } = await quiet({ team: "a" });
  aws.uninstall();
  await stack.delete();
  expect(stack.status).toBe("DELETE_COMPLETE");
});

test("a forged request changes no value on a stack that rests after a failed update", async () => {
  const { aws, stack } = await quiet({ team: "a" });
  await stack.update({ tags: { team: "b" }, fail: true, pause: "failed" });
  await aws.askTagger({ RequestType: "Create", ResourceType: "Custom::Tagger", StackId: stack.id });
  expect([stack.status, volumeOf(stack).tags]).toEqual(["UPDATE_FAILED", { team: "a" }]);
});
