import { at, isRecord, list, type Props, record, text } from "../values.ts";
import type { Resolve } from "./resolve.ts";

/** Stand-ins for AWS's own transforms, with only what changes which resources a stack has. */

export function languageExtensions(template: Props, resolve: Resolve): Props {
  function expand(value: unknown): unknown {
    if (Array.isArray(value)) return value.map(expand);
    if (!isRecord(value)) return value;
    const entries = Object.entries(value).flatMap(([key, entry]) => {
      if (!key.startsWith("Fn::ForEach::")) return [[key, expand(entry)] as const];
      const [name, items, body] = list(entry);
      return list(resolve(items)).flatMap((item) =>
        Object.entries(record(expand(substitute(body, String(name), String(item))))),
      );
    });
    return Object.fromEntries(entries);
  }
  return record(expand(template));
}

function substitute(value: unknown, name: string, item: string): unknown {
  const fill = (words: string) =>
    words
      .split(`\${${name}}`)
      .join(item)
      .split(`&{${name}}`)
      .join(item.replace(/[^a-z\d]/gi, ""));
  if (typeof value === "string") return fill(value);
  if (Array.isArray(value)) return value.map((entry) => substitute(entry, name, item));
  if (!isRecord(value)) return value;
  if (value.Ref === name) return item;
  const filled = Object.fromEntries(
    Object.entries(value).map(([key, entry]) => [fill(key), substitute(entry, name, item)]),
  );
  const sub = text(filled, "Fn::Sub");
  return sub === undefined || sub.includes("${") ? filled : sub;
}

export function serverless(template: Props): Props {
  const resources = Object.entries(record(template, "Resources")).flatMap(([id, resource]) => {
    if (text(resource, "Type") !== "AWS::Serverless::Function") return [[id, resource]];
    const { FunctionName, Role, Tags } = record(resource, "Properties");
    const own = { "lambda:createdBy": "SAM", ...record(template, "Globals", "Function", "Tags"), ...record(Tags) };
    const tags = Object.entries(own).map(([Key, Value]) => ({ Key, Value }));
    const Properties = { FunctionName, Role: Role ?? { "Fn::GetAtt": [`${id}Role`, "Arn"] }, Tags: tags };
    const role = { Type: "AWS::IAM::Role", Condition: at(resource, "Condition"), Properties: { Tags: tags } };
    return [
      [id, { ...record(resource), Type: "AWS::Lambda::Function", Properties }],
      ...(Role ? [] : [[`${id}Role`, role]]),
    ];
  });
  const { Globals: _, ...rest } = template;
  return JSON.parse(JSON.stringify({ ...rest, Resources: Object.fromEntries(resources) }));
}
