import { ec2, NO_VALUE, ours, preamble, when } from "./macro.ts";

/** Shapes of settings, on which the macro and the JSON Schema must agree. */

const top = (settings) => ({ ...preamble, ...ours(settings), Resources: { Ip: ec2("EIP") } });
const onIp = (settings) => ({ ...preamble, Resources: { Ip: ec2("EIP", ours(settings)) } });
const include = { "Fn::Transform": { Name: "AWS::Include", Parameters: { Location: "s3://bucket/tags.yaml" } } };
const loop = { "Fn::ForEach::Each": ["N", ["a", "b"], { "${N}": { Ref: "N" } }] };

export const accepted = [
  ["an empty block", top(null)],
  ["numbers, booleans and empty text", top({ Tags: { a: 1, b: true, c: "", d: 1.5 } })],
  ["a list of pairs", top({ Tags: [{ Key: 7, Value: { Ref: "Env" } }] })],
  ["a computed key", top({ Tags: [{ Key: { "Fn::Sub": "k/${Env}" }, Value: "x" }] })],
  ["Fn::If around the tags", top({ Tags: when("Prod", { a: "1" }, [{ Key: "b", Value: "2" }]) })],
  ["Fn::If around an item", top({ Tags: [when("Prod", { Key: "a", Value: "1" }), NO_VALUE] })],
  ["Fn::If around the block", top(when("Prod", { FailOn: "Error" }))],
  ["tags from an attribute", onIp({ Tags: { "Fn::GetAtt": ["Ip", "Tags"] } })],
  ["a snippet as the tags", onIp({ Tags: include })],
  ["a snippet and a loop among the tags", onIp({ Tags: { a: "1", ...include, ...loop } })],
  ["keys named like JavaScript's own", onIp({ Tags: JSON.parse('{"__proto__": "a", "constructor": "b"}') })],
  ["lists from intrinsics", top({ ExcludeTagKeys: { Ref: "Keys" }, ForceTagKeys: { "Fn::Split": [",", "a,b"] } })],
  ["intrinsics in a list", top({ ExcludeResources: [when("Prod", "Ip"), "AWS::IAM::*"], FailOn: { Ref: "Other" } })],
  [
    "anything outside our settings",
    { Metadata: { x: [1] }, Resources: { A: ec2("VPC", { Properties: { Tags: 5 } }) } },
  ],
];

export const rejected = [
  [
    "a misspelt setting",
    top({ ExcludeTagKey: [] }),
    'Metadata.TagPropagator.ExcludeTagKey: is not known here. Did you mean "ExcludeTagKeys"?',
  ],
  [
    "a misspelt field",
    top({ Tags: [{ Key: "a", value: "b" }] }),
    'Tags[0].value: is not known here. Did you mean "Value"?',
  ],
  [
    "a template's setting on a resource",
    onIp({ FailOn: "Error" }),
    "Resources.Ip.Metadata.TagPropagator.FailOn: is not known here. Valid: Tags.",
  ],
  [
    "a misspelt choice",
    top({ FailOn: "error" }),
    'FailOn: must be one of Never, Error, Skipped. Did you mean "Error"?',
  ],
  ["text for a list", top({ ForceTagKeys: "a" }), "ForceTagKeys: must be a list"],
  ["text for tags", top({ Tags: "a=b" }), "Tags: must be a map, or a list of Key and Value pairs."],
  ["text for a pair", top({ Tags: ["a=b"] }), "Tags[0]: must be a Key and Value pair."],
  ["a value left out", top({ Tags: { a: null } }), "Tags.a: must be text"],
  ["a map for a value", top({ Tags: { a: { b: 1 } } }), "Tags.a: must be text"],
  [
    "a stray dash",
    onIp({ Tags: [{ Key: "Name" }, { Value: "x" }] }),
    'Resources.Ip.Metadata.TagPropagator.Tags[0]: has a Key and no Value. Remove the dash before "Value".',
  ],
  [
    "a mistake inside Fn::If",
    top({ Tags: when("Prod", [{ Key: "a" }]) }),
    "Tags.Fn::If[1][0]: has a Key and no Value.",
  ],
  ["an Fn::If that is too short", top({ Tags: { "Fn::If": ["Prod", {}] } }), "Tags.Fn::If: must be [condition,"],
  [
    "an intrinsic for TakeOverTagsOf",
    top({ TakeOverTagsOf: { Ref: "Keys" } }),
    "TakeOverTagsOf: must be a list written out",
  ],
  [
    "an intrinsic in TakeOverTagsOf",
    top({ TakeOverTagsOf: [{ Ref: "Env" }] }),
    "TakeOverTagsOf[0]: must be a logical id or a type",
  ],
  ["a list for the block", top([]), "Metadata.TagPropagator: must be a map of settings"],
  ["a snippet for the block", top(include), "Metadata.TagPropagator"],
];
