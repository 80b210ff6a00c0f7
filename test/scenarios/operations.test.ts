import { expect, test } from "vitest";
import {
  DENIAL,
  many,
  Profile,
  quiet,
  Role,
  Server,
  tagSetsOf,
  templateOf,
  volumeOf,
  web,
} from "../fixtures/stacks.ts";
import { simulate } from "../sim/index.ts";

test("ReportOnly reports each tag that it would add, change or remove, and writes none", async () => {
  const { aws, stack } = await quiet({ team: "a", old: "x" });
  aws.install({ MODE: "ReportOnly" });
  await stack.update({ tags: { team: "b", new: "y" } });
  await aws.settle();

  expect(aws.writes()).toEqual([]);
  const skips = ["team", "new", "old"].map((key) => expect.objectContaining({ reason: "report-only", key, count: 3 }));
  expect(aws.logs("reconciled")).toMatchObject([{ written: 0, skipped: 9, skips: expect.arrayContaining(skips) }]);
  const [{ changes }] = aws.logs("would write tags").filter(({ id }) => id === volumeOf(stack).id);
  expect(changes).toContainEqual({ key: "team", old: "a", new: "b" });

  aws.install({ MODE: "Apply" });
  aws.sweep();
  await aws.settle();
  expect(tagSetsOf(stack)).toEqual([{ team: "b", new: "y" }]);
});

test.each(["Error", "Skipped"])("ReportOnly fails no deploy, even with FailOn: %s", async (FailOn) => {
  const aws = await simulate({ install: { MODE: "ReportOnly" } });
  aws.inject({ on: "ec2", do: DENIAL });
  const stack = await aws.deploy("web", { template: web({ FailOn }), tags: { team: "a" } });
  expect(stack.status).toBe("CREATE_COMPLETE");
  expect(stack.attribute("TagPropagator", "Summary")).toMatch(/report-only=1.*denied=1|denied=1.*report-only=1/);
});

test("a value that ReportOnly did not write is not ours when a person writes it", async () => {
  const { aws, stack } = await quiet({ team: "a" }, web(), { install: { MODE: "ReportOnly" } });
  volumeOf(stack).tag({ team: "a" });
  aws.install({ MODE: "Apply" });
  await stack.update({ tags: {} });
  await aws.settle();
  expect(volumeOf(stack).tags).toEqual({ team: "a" });
});

test.each([
  [{ ROLE_TAG_KEYS: "" }, ["cost/centre", "team"], []],
  [{ ROLE_TAG_KEYS: "owner, cost*" }, ["cost/centre", "team"], ["cost/centre"]],
  [{ TAG_KEYS: "team" }, ["team"], ["team"]],
  [{ TAG_KEYS: "team", ROLE_TAG_KEYS: "cost*" }, ["team"], []],
])("with %j, things get %j and a role %j, whatever a template forces", async (install, anywhere, onRole) => {
  const aws = await simulate({ install, facts: { stackTags: "never" } });
  const template = templateOf({ Server, Profile, Role }, { ForceTagKeys: ["*"] });
  const stack = await aws.deploy("web", { template, tags: { "cost/centre": "1", team: "a" } });

  expect(tagSetsOf(stack).map((tags) => Object.keys(tags).sort())).toEqual([anywhere]);
  expect(Object.keys(stack.thing("Role").tags)).toEqual(onRole);
  const heldBack = 10 - 4 * anywhere.length - onRole.length;
  expect(aws.logs("reconciled")[0].reasons).toEqual({ "not-allowed": heldBack });
});

test("a key that leaves TagKeys is not removed", async () => {
  const { aws, stack } = await quiet({ team: "a", env: "dev" });
  aws.install({ TAG_KEYS: "team" });
  await stack.update({ tags: {} });
  await aws.settle();
  expect(tagSetsOf(stack)).toEqual([{ env: "dev" }]);
});

test.each([
  ["nothing is", () => false, [3, 0, 0, 0]],
  ["one write is", "iam:TagInstanceProfile", [2, 1, 1, 0]],
  ["the whole run is", "cloudformation", [0, 0, 1, 1]],
] as const)("the metrics count writes, skips, denials and failed runs when %s denied", async (_what, on, counts) => {
  const aws = await simulate();
  aws.inject({ on, do: { error: "AccessDenied" } });
  await aws.deploy("web", { template: web(), tags: { team: "a" } });
  expect(["TagsWritten", "TagsSkipped", "Denials", "FailedRuns"].map((name) => aws.metric(name))).toEqual(counts);
});

test("each write is logged with its thing, key, old and new value, and no other", async () => {
  const { aws, stack } = await quiet({ team: "a", old: "x", same: "s" });
  aws.inject({ on: ({ command }) => /^(Un)?tagInstanceProfile$/i.test(command), do: { error: "AccessDenied" } });
  await stack.update({ tags: { team: "b", new: 'line\n"two"', same: "s" } });
  await aws.settle();

  const changes = [
    { key: "team", old: "a", new: "b" },
    { key: "new", old: null, new: 'line\n"two"' },
    { key: "old", old: "x", new: null },
  ];
  const lines = stack
    .thing("Server")
    .children()
    .map(({ type, id }) => ({ message: "wrote tags", stackId: stack.id, type, id, changes }));
  expect(new Set(aws.logs("wrote tags"))).toEqual(new Set(lines));
});

test.each([
  ["works", () => false],
  ["fails", "*"],
] as const)("no log holds an event or a response URL when AWS %s", async (_how, on) => {
  const aws = await simulate();
  aws.inject({ on, do: DENIAL, times: 6 });
  const stack = await aws.deploy("web", { template: { ...web(), Description: "private" }, tags: { team: "a" } });
  await aws.askTagger({ RequestType: "Create", StackId: stack.id, ResourceProperties: { Password: "private" } });
  for (const body of ["{private", { stackId: stack.id, note: "private" }]) aws.queue.put(body);
  await aws.settle();

  const printed = aws.lambda.invocations.flatMap(({ output }) => output).join("\n");
  expect(printed).toContain("reconciled");
  expect(printed).not.toMatch(/private|X-Amz-Signature|127\.0\.0\.1|ResponseURL|RequestType|receiptHandle|detail-type/);
});

test("a failing answer about many things with long keys stays under 4,096 bytes", async () => {
  const aws = await simulate();
  aws.inject({ on: "iam:TagInstanceProfile", do: { error: "AccessDenied", message: "no ".repeat(2000) } });
  const tags = Object.fromEntries(Array.from({ length: 45 }, (_, n) => [`${n}${",é"[n % 2].repeat(120)}`, "x"]));
  const template = templateOf(
    many(10, () => Profile),
    { FailOn: "Skipped" },
  );
  const stack = await aws.deploy("w".repeat(128), { template, tags, pause: "failed" });

  const answer = await aws.askTagger({ RequestType: "Create", StackId: stack.id });
  expect(answer).toMatchObject({ Status: "FAILED", Reason: expect.stringMatching(/invalid=230/) });
  expect(Buffer.byteLength(JSON.stringify(answer))).toBeLessThan(4096);
});
