import { TAGGER } from "../../src/model/names.ts";
import { type Sandbox, TAG_KEY } from "./sandbox.ts";
import { NOTE } from "./template.ts";

/** What AWS does not document. The engine is written for either answer. */
const QUESTIONS = {
  tags: "Which tags does DescribeStacks show while a change set executes?",
  metadata: "Which Metadata does DescribeStackResource give while the resource updates?",
  removed: "What status has a removed resource before cleanup?",
  dynamic: "Does DescribeStackResource resolve dynamic references in Metadata?",
};

const OUT_OF_REACH = [
  "Whether NoEcho values reach a macro in clear (it takes a macro that reveals them).",
  "The physical ids of a Fargate profile and of Custom::AWSCDK-EKS-Cluster (they take an EKS cluster).",
];

export function factsAbout({ cloudFormation, StackName, resource }: Sandbox) {
  const seen = { tags: new Set(), metadata: new Set(), removed: new Set(), dynamic: new Set() };
  const age = (isNew: boolean) => (isNew ? "the new" : "the old");

  return {
    /** One look at the stack, while the change set that gives the tag `newValue` executes. */
    async sample(stack, newValue: string) {
      if (stack.StackStatus !== "UPDATE_IN_PROGRESS") return;
      seen.tags.add(age(stack.Tags?.some(({ Key, Value }) => Key === TAG_KEY && Value === newValue)));

      const { ResourceStatus, Metadata } = await resource(TAGGER.logicalId);
      if (ResourceStatus === "UPDATE_IN_PROGRESS") seen.metadata.add(age(Metadata?.includes('"change"')));

      const { StackResourceSummaries: rows } = await cloudFormation.listStackResources({ StackName });
      const { Stacks } = await cloudFormation.describeStacks({ StackName });
      if (Stacks[0].StackStatus !== "UPDATE_IN_PROGRESS") return;
      seen.removed.add(rows.find((row) => row.LogicalResourceId === "Removed")?.ResourceStatus ?? "no row");
    },
    async readProbe() {
      seen.dynamic.add(JSON.parse((await resource("Probe")).Metadata).Note === NOTE ? "yes" : "no");
    },
    lines: () => [
      ...Object.entries(QUESTIONS).map(([name, text]) => `${text} ${[...seen[name]].join(", then ") || "not seen"}`),
      ...OUT_OF_REACH.map((text) => `Not tested: ${text}`),
    ],
  };
}
