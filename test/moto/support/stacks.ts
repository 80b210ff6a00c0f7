/**
 * CloudFormation's reads, answered from a list. moto runs no macro, has no rollback,
 * and would reach for Docker on a custom resource.
 */

export const ACCOUNT = "123456789012";
const PAGE = 100;

export interface StackResource {
  logicalId: string;
  type: string;
  physicalId: string;
  /** Its `Properties` in the template. */
  properties?: object;
}

export interface StackSpec {
  name: string;
  region?: string;
  status?: string;
  tags?: Record<string, string>;
  parentId?: string;
  resources?: StackResource[];
  /** Gives it a Tagger with this `Metadata`. */
  tagger?: object;
  /** In place of the template that `resources` imply. */
  template?: string;
}

export type Stack = StackSpec & Required<Pick<StackSpec, "region" | "status" | "tags" | "resources">> & { id: string };

export function stackFrom(spec: StackSpec): Stack {
  const { region = "us-east-1", name } = spec;
  const id = `arn:aws:cloudformation:${region}:${ACCOUNT}:stack/${name}/00000000-0000-4000-8000-000000000000`;
  return { status: "CREATE_COMPLETE", tags: {}, resources: [], ...spec, region, id };
}

export interface Reply {
  status: number;
  body: string;
}

export function answerCloudFormation(stacks: Map<string, Stack>, region: string, query: URLSearchParams): Reply {
  const action = query.get("Action");
  const name = query.get("StackName");
  const reply = (result: object) => ({
    status: 200,
    body: xml({ [`${action}Response`]: { [`${action}Result`]: result } }),
  });
  const page = <T>(items: T[]) => {
    const start = Number(query.get("NextToken") ?? 0);
    return {
      items: items.slice(start, start + PAGE),
      NextToken: start + PAGE < items.length ? start + PAGE : undefined,
    };
  };

  if (name === null) {
    const { items, NextToken } = page([...stacks.values()].filter((stack) => stack.region === region));
    return reply({ Stacks: items.map(describe), NextToken });
  }
  const stack = stacks.get(name.startsWith("arn:") ? name : stackFrom({ name, region }).id);
  if (!stack) return queryError(400, "ValidationError", `Stack with id ${name} does not exist`);

  switch (action) {
    case "DescribeStacks":
      return reply({ Stacks: [describe(stack)] });
    case "GetTemplate":
      return reply({ TemplateBody: stack.template ?? templateOf(stack) });
    case "ListStackResources": {
      const { items, NextToken } = page(resourcesOf(stack));
      return reply({ StackResourceSummaries: items.map(row), NextToken });
    }
    case "DescribeStackResource": {
      const resource = resourcesOf(stack).find(({ logicalId }) => logicalId === query.get("LogicalResourceId"));
      if (!resource) return queryError(400, "ValidationError", `Resource does not exist for stack ${name}`);
      return reply({ StackResourceDetail: { ...row(resource), Metadata: JSON.stringify(stack.tagger) } });
    }
    default:
      return queryError(400, "InvalidAction", `${action} is not one of CloudFormation's reads`);
  }
}

export function queryError(status: number, Code: string, Message: string): Reply {
  return { status, body: xml({ ErrorResponse: { Error: { Code, Message } } }) };
}

function resourcesOf({ resources, tagger }: Stack): StackResource[] {
  return tagger
    ? [...resources, { logicalId: "TagPropagator", type: "Custom::Tagger", physicalId: "TagPropagator" }]
    : resources;
}

function templateOf(stack: Stack) {
  const definitions = resourcesOf(stack).map(({ logicalId, type, properties }) => [
    logicalId,
    { Type: type, Properties: properties, Metadata: type === "Custom::Tagger" ? stack.tagger : undefined },
  ]);
  return JSON.stringify({ Resources: Object.fromEntries(definitions) });
}

function describe({ id, name, status, tags, parentId }: Stack) {
  const Tags = Object.entries(tags).map(([Key, Value]) => ({ Key, Value }));
  return { StackId: id, StackName: name, StackStatus: status, ParentId: parentId, Tags };
}

function row({ logicalId, type, physicalId }: StackResource) {
  return {
    LogicalResourceId: logicalId,
    ResourceType: type,
    PhysicalResourceId: physicalId,
    ResourceStatus: "CREATE_COMPLETE",
  };
}

export function xml(value: unknown): string {
  if (Array.isArray(value)) return value.map((member) => xml({ member })).join("");
  if (typeof value !== "object" || value === null)
    return String(value).replace(/[<>&\r]/g, (c) => `&#${c.charCodeAt(0)};`);
  if ("markup" in value) return String(value.markup);
  const fields = Object.entries(value).filter(([, field]) => field !== undefined);
  return fields.map(([name, field]) => `<${name}>${xml(field)}</${name}>`).join("");
}
