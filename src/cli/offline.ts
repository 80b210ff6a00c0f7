import { type Deploy, preview } from "../app/preview.ts";
import { installationFrom } from "../model/installation.ts";
import { TAGGER_FUNCTION } from "../model/names.ts";
import { Fault } from "../model/report.ts";
import { parameterDefaults } from "../template/evaluate.ts";
import { expand } from "../template/expand.ts";
import { didYouMean, quoted, refuse } from "../template/mistakes.ts";
import { entriesOf, type Template } from "../template/template.ts";
import type { Options } from "./options.ts";
import { publish } from "./publish.ts";
import { ASSUMED, ownVariables } from "./settings.ts";
import { nameOf, withTemplate } from "./template-file.ts";
import { say } from "./terminal.ts";
import { asJson } from "./text.ts";

const STAND_IN_ARN = `arn:aws:lambda:us-east-1:123456789012:function:${TAGGER_FUNCTION}`;
const PSEUDO_PARAMETERS = ["AccountId", "NotificationARNs", "Partition", "Region", "StackId", "StackName", "URLSuffix"];

export async function expandTemplate(file: string, options: Options): Promise<void> {
  for (const warning of runTogether(options)) say("warning", warning);
  process.stdout.write(asJson(await withTemplate(file, (template) => expand(template, deployOf(template, options)))));
}

export async function planTemplate(file: string, options: Options): Promise<void> {
  const { things, managed, optedOut, warnings, notes } = await withTemplate(file, (template) => {
    try {
      return preview(template, deployOf(template, options));
    } catch (error) {
      throw error instanceof Fault ? new Error(`${error.detail}. Give what it depends on with --parameters.`) : error;
    }
  });
  const stack = { stackId: file, stackName: nameOf(file), managed, optedOut, settled: true, nestedStackIds: [] };
  await publish(
    {
      command: "plan-template",
      applied: false,
      stacks: [{ ...stack, things }],
      errors: [],
      warnings: [...runTogether(options), ...warnings],
      notes: options.tags ? notes : [...notes, "No stack tags were given. Pass them with --tags KEY=VALUE."],
    },
    options,
  );
}

/** Other tools take `a=1,b=2` and `Key=a,Value=1`. A value may hold both signs, so it is no mistake for certain. */
function runTogether({ tags = new Map(), parameters = new Map() }: Options): string[] {
  return Object.entries({ tags, parameters }).flatMap(([option, pairs]) =>
    [...pairs]
      .filter(([, value]) => /,[^,=]+=/.test(value))
      .map(
        ([key, value]) =>
          `--${option} gives ${quoted(key)} the one value ${quoted(value)}. If that is not meant, write it as --${option} a=1 b=2.`,
      ),
  );
}

function deployOf(template: Template, { tags = new Map(), parameters = new Map(), region = [] }: Options): Deploy {
  const names = [
    ...entriesOf(template.Parameters).map(([name]) => name),
    ...PSEUDO_PARAMETERS.map((name) => `AWS::${name}`),
  ];
  refuse(
    [...parameters.keys()]
      .filter((name) => !names.includes(name))
      .map((name) => `--parameters names ${quoted(name)}, which the template lacks.${didYouMean(name, names)}`),
  );
  if (region.length > 1) throw new Error("A template is planned for one region. Give --region once.");
  return {
    stackTags: tags,
    parameters: new Map([
      ...parameterDefaults(template),
      ...region.map((name) => ["AWS::Region", name] as const),
      ...parameters,
    ]),
    installation: installationFrom({ ...ASSUMED, ...ownVariables(["TAG_KEYS", "ROLE_TAG_KEYS", "SCOPE"]) }),
    taggerArn: process.env.TAGGER_ARN || STAND_IN_ARN,
  };
}
