import { describe, expect, test } from "vitest";
import { everyAws, type Stack, simulate, tagList } from "../sim/index.ts";

function web({ image = "ami-1", serverTags = {} } = {}) {
  const Resources = {
    Vpc: { Type: "AWS::EC2::VPC", Properties: { CidrBlock: "10.0.0.0/16" } },
    Subnet: { Type: "AWS::EC2::Subnet", Properties: { VpcId: { Ref: "Vpc" } } },
    Acl: { Type: "AWS::EC2::NetworkAcl", Properties: { VpcId: { Ref: "Vpc" } } },
    NatIp: { Type: "AWS::EC2::EIP" },
    Nat: {
      Type: "AWS::EC2::NatGateway",
      Properties: { SubnetId: { Ref: "Subnet" }, AllocationId: { "Fn::GetAtt": ["NatIp", "AllocationId"] } },
    },
    Role: { Type: "AWS::IAM::Role" },
    Policy: { Type: "AWS::IAM::ManagedPolicy" },
    Profile: { Type: "AWS::IAM::InstanceProfile", Properties: { Roles: [{ Ref: "Role" }] } },
    Server: {
      Type: "AWS::EC2::Instance",
      Properties: { ImageId: image, SubnetId: { Ref: "Subnet" }, Tags: tagList(serverTags) },
    },
    Cluster: { Type: "AWS::EKS::Cluster", Properties: { ResourcesVpcConfig: { SubnetIds: [{ Ref: "Subnet" }] } } },
  };
  return { Transform: "TagPropagator", Resources };
}

const volumeOf = (stack: Stack) => stack.thing("Server").child("root volume");

/** EKS gives its security group a name and an owner tag of its own. */
function expectEverywhere(stack: Stack, tags: Record<string, string>) {
  const found = stack.things().map((thing) => {
    const others = Object.entries(thing.tags).filter(
      ([key]) => thing.label !== "cluster security group" || !/^(Name|kubernetes)/.test(key),
    );
    return [thing.label ?? thing.type, Object.fromEntries(others)];
  });
  expect(found).toHaveLength(19);
  expect(found).toEqual(found.map(([name]) => [name, tags]));
}

describe.each(everyAws)("%s", (_name, facts) => {
  async function deployed(tags: Record<string, string>, template = web()) {
    const aws = await simulate({ facts });
    const stack = await aws.deploy("web", { template, tags });
    await aws.settle();
    aws.forget();
    const update: Stack["update"] = (change) => stack.update(change).then(() => aws.settle());
    return { aws, stack, update };
  }

  test.each([
    ["directly", false],
    ["through a change set", true],
  ])("everything has the stack's tags when a deploy made %s ends", async (_how, changeSet) => {
    const aws = await simulate({ facts });
    const stack = await aws.deploy("web", { template: web(), tags: { team: "a" }, changeSet });
    expect(stack.status).toBe("CREATE_COMPLETE");
    expect(aws.invocations("watcher")).toEqual([]);
    expectEverywhere(stack, { team: "a" });
  });

  test("a tag-only update reaches everything, without the Tagger and with nothing replaced", async () => {
    const { aws, stack, update } = await deployed({ team: "a", old: "x" });
    const before = stack.things().map(({ id }) => id);
    await update({ tags: { team: "b" } });

    expect(aws.invocations("tagger")).toEqual([]);
    expect(stack.things().map(({ id }) => id)).toEqual(before);
    for (const thing of stack.things()) {
      // A removed key that CloudFormation wrote is not ours to remove, even where CloudFormation misses the update.
      const missed =
        facts.stackTags === "on-create" && !thing.label && !/InstanceProfile|ManagedPolicy/.test(thing.type);
      expect([thing.id, thing.tags.team, thing.tags.old]).toEqual([thing.id, "b", missed ? "x" : undefined]);
    }
  });

  test("a repeated event and a late one write nothing", async () => {
    const { aws, stack, update } = await deployed({ team: "a" });
    await update({ tags: { team: "b" } });
    expect(aws.events).toHaveLength(2);
    for (const event of aws.events.toReversed()) {
      aws.forget();
      aws.queue.put(event);
      await aws.settle();
      expect(aws.logs("reconciled")).toHaveLength(1);
      expect(aws.writes()).toEqual([]);
    }
    expectEverywhere(stack, { team: "b" });
  });

  test("values that a volume already has stay, and only a real difference is a conflict", async () => {
    const { aws, stack, update } = await deployed({});
    const volume = volumeOf(stack);
    volume.tag({ Name: "db-root", team: "z" });
    await update({ tags: { Name: "web", team: "a", env: "prod" } });

    expect(volume.tags).toEqual({ Name: "db-root", team: "z", env: "prod" });
    const conflicts = aws
      .logs("reconciled")
      .at(-1)
      ?.skips.filter(({ reason }) => reason === "conflict");
    expect(conflicts).toMatchObject([{ key: "team", count: 1, examples: [volume.id] }]);
  });

  test("a value that a person edited stays when its key leaves the stack", async () => {
    const { stack, update } = await deployed({ team: "a", env: "dev" });
    volumeOf(stack).tag({ env: "theirs" });
    await update({ tags: { team: "a" } });
    expect(volumeOf(stack).tags).toEqual({ team: "a", env: "theirs" });
    expect(stack.thing("Server").child("primary interface").tags).toEqual({ team: "a" });
  });

  test("an instance's own tags win, on its volume too, and the instance is not written to", async () => {
    const aws = await simulate({ facts });
    const template = web({ serverTags: { env: "dev", Name: "x" } });
    const stack = await aws.deploy("web", { template, tags: { env: "prod" } });
    await aws.settle();

    const written = aws.writes().flatMap(({ input }) => input.Resources ?? []);
    expect(written).toContain(volumeOf(stack).id);
    expect(written).not.toContain(stack.thing("Server").id);
    expect(stack.thing("Server").tags).toEqual({ env: "dev", Name: "x" });
    expect(volumeOf(stack).tags).toEqual({ env: "dev", Name: "x" });
  });

  test("a volume keeps its instance's own tag when the stack's tags become empty", async () => {
    const { stack, update } = await deployed({ team: "a", env: "dev" }, web({ serverTags: { team: "a" } }));
    await update({ tags: {} });
    expect(volumeOf(stack).tags).toEqual({ team: "a" });
    expect(stack.thing("Profile").tags).toEqual({});
  });

  test("a NAT gateway's address gains a tag through CreateTags alone, and stays associated", async () => {
    const { aws, stack, update } = await deployed({ team: "a" });
    const address = stack.thing("NatIp");
    const association = address.data.AssociationId;
    const template = web();
    Object.assign(template.Resources.NatIp, { Metadata: { TagPropagator: { Tags: { Name: "egress" } } } });
    await update({ template });

    expect(address.tags).toEqual({ team: "a", Name: "egress" });
    expect(aws.writes()).toMatchObject([{ command: "CreateTags", input: { Resources: [address.id] } }]);
    expect(stack.history).toEqual(["update TagPropagator"]);
    expect(address.data.AssociationId).toMatch(/^eipassoc-/);
    expect(address.data.AssociationId).toBe(association);
  });

  test("a value that IAM refuses is skipped there with the rule, and goes on elsewhere", async () => {
    const { aws, stack, update } = await deployed({});
    await update({ tags: { owner: "Ops, EU (core)", team: "a" } });

    expect(volumeOf(stack).tags).toEqual({ owner: "Ops, EU (core)", team: "a" });
    expect(stack.thing("Profile").tags).toEqual({ team: "a" });
    expect(aws.logs("reconciled").at(-1)?.skips).toContainEqual(
      expect.objectContaining({
        reason: "invalid",
        key: "owner",
        detail: expect.stringMatching(/IAM|EKS/),
        examples: expect.arrayContaining([stack.thing("Profile").physicalId]),
      }),
    );
    expect(aws.writes().filter(({ error }) => error)).toEqual([]);
  });

  test("keys that differ only in case all reach a volume, and are reported on a role", async () => {
    const { aws, stack, update } = await deployed({});
    await update({ tags: { STAGE: "dev", stage: "prod", team: "a" } });

    expect(volumeOf(stack).tags).toEqual({ STAGE: "dev", stage: "prod", team: "a" });
    expect(stack.thing("Role").tags).toEqual({ team: "a" });
    const clashes = aws
      .logs("reconciled")
      .at(-1)
      ?.skips.filter(({ reason }) => reason === "case-clash");
    expect(clashes.map(({ key }) => key).sort()).toEqual(["STAGE", "stage"]);
    expect(clashes[0].examples).toEqual([stack.thing("Role").physicalId]);
  });

  test("a key of ours that is respelt on a role leaves one tag, in the new spelling", async () => {
    const withTags = (Tags: object) => ({ ...web(), Metadata: { TagPropagator: { Tags } } });
    const { stack, update } = await deployed({}, withTags({ env: "dev" }));
    expect(stack.thing("Role").tags).toEqual({ env: "dev" });
    await update({ template: withTags({ Env: "dev" }) });
    expectEverywhere(stack, { Env: "dev" });
  });

  test.each([
    ["replaced", false, "UPDATE_COMPLETE", "b"],
    ["replaced and rolled back", true, "UPDATE_ROLLBACK_COMPLETE", "a"],
  ])("an instance that is %s is tagged, and follows later changes", async (_how, fail, status, team) => {
    const { stack, update } = await deployed({ team: "a" });
    const first = stack.thing("Server");
    await update({ template: web({ image: "ami-2" }), tags: { team: "b" }, changeSet: true, fail });

    expect(stack.status).toBe(status);
    expect(stack.history).toContain("replace Server");
    expect([stack.thing("Server") === first, first.exists]).toEqual([fail, fail]);
    expectEverywhere(stack, { team });
    await update({ tags: { team: "c" } });
    expectEverywhere(stack, { team: "c" });
  });
});
