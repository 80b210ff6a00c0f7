import type { Change, History, Step } from "./history.ts";

const setting = (value?: string): Change => ({ edit: "Tags setting", key: "team", value });
const stackTag = (value?: string): Change => ({ edit: "stack tag", key: "team", value });
const ownTag = (value?: string): Change => ({ edit: "own tag", of: "Server", key: "team", value });
const deploy = (...changes: Change[]) => ({ do: "deploy", changes }) as const;
const quiet: Step = { do: "work off the queue" };
const staleWatch: Step = { do: "watch", mishap: { lag: 119 } };

/** Histories that chance takes thousands of tries to hit. Each once caught a fault, real or planted. */
export const named: Record<string, History> = {
  "EC2 does not yet show a launched instance": {
    resources: ["Group"],
    first: [setting("a")],
    steps: [quiet, { do: "launch", pick: 0 }, staleWatch],
  },
  "a stale read follows our write, and the update rolls back": {
    resources: ["Server"],
    first: [],
    steps: [quiet, { do: "wait", seconds: 160 }, { ...deploy(setting("a")), fails: "after the Tagger" }, staleWatch],
  },
  "an update that moves a key begins while the watcher reads": {
    resources: ["Server"],
    first: [ownTag("a")],
    steps: [
      { do: "watch", mishap: { overtakenAt: 1 } },
      { ...deploy(ownTag(), stackTag("a")), pause: 1 },
    ],
  },
  "the root opts out while its nested stack rests in an old rollback": {
    resources: ["Role"],
    nested: "Server",
    first: [setting("a")],
    steps: [
      { ...deploy({ edit: "stack tag", key: "env", value: "b" }), fails: "at once" },
      quiet,
      { ...deploy({ edit: "toggle Transform" }), pause: 1 },
      { do: "sweep" },
      { do: "watch" },
      { do: "watch" },
    ],
  },
  "an update that would make our key the resource's own fails at once": {
    resources: ["Server"],
    first: [setting("a")],
    steps: [
      quiet,
      { do: "sweep" },
      { do: "watch" },
      { ...deploy(ownTag("b")), fails: "at once", pause: 1 },
      quiet,
      deploy(setting()),
    ],
  },
  "the watcher runs in the middle of a tag-only update": {
    resources: ["Server"],
    first: [stackTag("a")],
    steps: [{ ...deploy(stackTag("b")), pause: 1 }, { do: "watch" }],
  },
  "a setting overrides the stack's tag, which CloudFormation wrote": {
    resources: ["Server"],
    first: [stackTag("a")],
    steps: [{ ...deploy(setting("b")), fails: "before the Tagger", pause: 1 }, { do: "watch" }, deploy(setting("b"))],
  },
  "an instance copied a tag at launch that the stack then drops": {
    resources: ["Group"],
    first: [stackTag("a")],
    steps: [quiet, { do: "launch", pick: 0 }, deploy(stackTag())],
  },
  "a person later writes a value that was once ours": {
    resources: ["Role"],
    first: [setting("a")],
    steps: [deploy(setting()), quiet, { do: "person edits", pick: 0, key: "team", value: "a" }],
  },
  "a nested stack settles before its root": {
    resources: ["Role"],
    nested: "Server",
    first: [stackTag("a")],
    steps: [quiet, { ...deploy(stackTag()), pause: 4 }, { do: "watch" }],
  },
  "the event of opting back in is lost": {
    resources: ["Server"],
    first: [{ edit: "stack tag", key: "tag-propagator", value: "disabled" }, stackTag("a")],
    steps: [quiet, deploy({ edit: "stack tag", key: "tag-propagator" }), { do: "lose event", pick: 0 }],
  },
  "a lagging read shows the value that a computed own tag replaced": {
    resources: ["Group"],
    first: [],
    steps: [
      { do: "person edits", pick: 0, key: "team", value: "theirs" },
      {
        ...deploy({ edit: "computed own tag", of: "Group", key: "team", value: "a" }, setting("a")),
        tagger: { lag: 30 },
      },
    ],
  },
  "the update that first adds the Transform rolls back": {
    resources: ["Server"],
    first: [{ edit: "toggle Transform" }],
    steps: [{ ...deploy({ edit: "toggle Transform" }, setting("a")), fails: "after the Tagger" }],
  },
};
