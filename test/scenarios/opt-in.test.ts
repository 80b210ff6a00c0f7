import { describe, expect, test } from "vitest";
import { simulate, tagList } from "../sim/index.ts";
import { bothWays, deployed, metadataTags, resource, valuesOf, withMacro } from "../sim/shorthand.ts";

const Server = resource("EC2::Instance");
const plain = { Resources: { Server } };
const team = { team: "a" };
const volumeOf = (stack) => stack.thing("Server").child("root volume");
const nested = (TemplateURL, attributes?, Tags?) =>
  resource("CloudFormation::Stack", { TemplateURL, Tags }, attributes);

test.each([
  ["OptIn", "no macro", undefined, {}],
  ["OptIn", "no macro", "enabled", team],
  ["OptIn", "no macro", " Enabled", team],
  ["OptIn", "the macro", "disabled", {}],
  ["AllStacks", "no macro", undefined, team],
  ["AllStacks", "no macro", "disabled", {}],
  ["AllStacks", "the macro", "Disabled", {}],
])("Scope=%s, %s and tag-propagator=%j give a volume %j", async (SCOPE, macro, state, expected) => {
  const template = macro === "the macro" ? withMacro({ Server }) : plain;
  const { stack } = await deployed(
    template,
    { ...team, ...(state && { "tag-propagator": state }) },
    { install: { SCOPE } },
  );
  expect([stack.status, volumeOf(stack).tags]).toEqual(["CREATE_COMPLETE", expected]);
});

test("Scope=AllStacks spares the installation's own stack", async () => {
  const aws = await simulate();
  const own = await aws.deploy("tag-propagator", { template: plain, tags: team });
  aws.install({ SCOPE: "AllStacks", INSTALLATION_STACK_ID: own.id });
  aws.sweep();
  await aws.settle();
  expect(volumeOf(own).tags).toEqual({});
});

test("a stack opts in, out and in again by its tag, and its tags stay while it is out", async () => {
  const { stack, update } = await deployed(plain, team);
  await update({ tags: { team: "a", old: "x", "tag-propagator": "enabled" } });
  await update({ tags: { team: "b", "tag-propagator": "disabled" } });
  expect(volumeOf(stack).tags).toEqual({ team: "a", old: "x" });
  await update({ tags: { team: "c", "tag-propagator": "enabled" } });
  expect(volumeOf(stack).tags).toEqual({ team: "c" });
});

describe.each(bothWays)("nested stacks, with %s", (_name, facts) => {
  async function tree(template, templates, tags = {}) {
    const aws = await simulate({ facts });
    for (const [url, body] of Object.entries(templates)) aws.templates.set(url, body);
    const root = await aws.deploy("root", { template, tags });
    await aws.settle();
    return { aws, root, update: (change) => root.update(change).then(() => aws.settle()) };
  }

  test("the root's Transform covers all of them, and each thing has one owner", async () => {
    const { aws, root, update } = await tree(
      withMacro({ Server, Plain: nested("plain"), Own: nested("own") }),
      { plain: { Resources: { Server, Deep: nested("deep") } }, deep: plain, own: withMacro({ Server }) },
      { team: "a", old: "x" },
    );
    const stacks = [root, root.nested("Plain"), root.nested("Plain").nested("Deep"), root.nested("Own")];
    await update({ tags: { team: "b" } });
    await update({ tags: { team: "c", new: "y" }, fail: true });

    for (const stack of stacks) {
      const { id, tags } = volumeOf(stack);
      const writers = aws.logs("wrote tags").flatMap((line) => (line.id === id ? [line.stackId] : []));
      expect([tags, new Set(writers)]).toEqual([{ team: "b" }, new Set([stack.id])]);
    }
  });

  test("one without a Tagger takes the nearest settings, and follows their edits", async () => {
    const template = (cc) =>
      withMacro({ Plain: nested("plain"), Own: nested("own") }, { Tags: { cc }, ExcludeTagKeys: ["team"] });
    const own = withMacro({ Deep: nested("plain") }, { Tags: { env: "own" } });
    const { root, update } = await tree(template("1"), { plain, own }, team);
    expect(volumeOf(root.nested("Plain")).tags).toEqual({ cc: "1" });
    await update({ template: template("2") });
    expect(volumeOf(root.nested("Plain")).tags).toEqual({ cc: "2" });
    expect(volumeOf(root.nested("Own").nested("Deep")).tags).toEqual({ ...team, env: "own" });
  });

  test("an excluded type is inherited, a logical id is not, and a nested stack can be excluded whole", async () => {
    const ExcludeResources = ["Server", "AWS::IAM::*", "Left"];
    const Resources = { Server, Profile: resource("IAM::InstanceProfile") };
    const template = withMacro({ ...Resources, Child: nested("child"), Left: nested("child") }, { ExcludeResources });
    const { root } = await tree(template, { child: { Resources } }, team);
    const child = root.nested("Child");
    expect([volumeOf(child).tags, child.thing("Profile").tags]).toEqual([team, {}]);
    expect([volumeOf(root).tags, volumeOf(root.nested("Left")).tags]).toEqual([{}, {}]);
  });

  test.each([
    ["without a Tagger", plain],
    ["with a Tagger", withMacro({ Server })],
  ])("Metadata tags on the resource of one %s reach its things, and their edits too", async (_which, child) => {
    const template = (tags) => withMacro({ Server, Child: nested("child", metadataTags(tags)) });
    const { root, update } = await tree(template({ team: "b", old: "x" }), { child }, team);
    expect(volumeOf(root.nested("Child")).tags).toEqual({ team: "b", old: "x" });
    await update({ template: template({ team: "c" }) });
    expect(
      root
        .nested("Child")
        .things()
        .map(({ tags }) => tags),
    ).toEqual(Array(3).fill({ team: "c" }));
    expect([volumeOf(root).tags, root.history]).toEqual([team, ["update TagPropagator"]]);
  });

  test("a managed one under an unmanaged root loses a tag once the root has settled", async () => {
    const template = { Resources: { Server, Child: nested("child") } };
    const { aws, root } = await tree(template, { child: withMacro({ Server }) }, { team: "a", old: "x" });
    await root.update({ tags: { team: "b" }, pause: "cleanup" });
    await aws.settle();
    expect(volumeOf(root.nested("Child")).tags.old).toBe("x");
    await root.resume();
    await aws.settle();
    expect([volumeOf(root.nested("Child")).tags, volumeOf(root).tags]).toEqual([{ team: "b" }, {}]);
  });

  test("one can opt out under a managed root", async () => {
    const Out = nested("plain", {}, tagList({ "tag-propagator": "disabled" }));
    const { root } = await tree(
      { Resources: { In: nested("plain"), Out } },
      { plain },
      { ...team, "tag-propagator": "enabled" },
    );
    expect(valuesOf("team", root.nested("In").things())).toEqual(["a"]);
    expect(volumeOf(root.nested("Out")).tags).toEqual({});
  });
});

test("a nested stack that settles before its root's Tagger exists keeps to the root's exclusions", async () => {
  const aws = await simulate({ install: { SCOPE: "AllStacks" } });
  aws.templates.set("plain", plain);
  const template = withMacro({ Child: nested("plain"), Vpc: resource("EC2::VPC") }, { ExcludeResources: ["Child"] });
  const root = await aws.deploy("root", { template, tags: team, pause: "after:Child" });
  await aws.settle(0);
  await root.resume();
  await aws.settle();
  expect(volumeOf(root.nested("Child")).tags).toEqual({});
});

test("the own Tags of a nested stack's resource win over the root's Tags setting", async () => {
  const aws = await simulate();
  aws.templates.set("plain", plain);
  const template = withMacro({ Child: nested("plain", {}, tagList({ env: "own" })) }, { Tags: { env: "root" } });
  const root = await aws.deploy("root", { template });
  await aws.settle();
  expect(valuesOf("env", root.nested("Child").things())).toEqual(["own"]);
});
