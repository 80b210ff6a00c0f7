import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { NetworkStack } from "../../examples/cdk.ts";
import { bothWays, deployed, valuesOf } from "../sim/shorthand.ts";
import { cdkNetwork, logicalIdOf, synthesize } from "../template/cdk.ts";

const example = (name) => readFileSync(new URL(`../../examples/${name}`, import.meta.url), "utf8");

test.each([
  ["AWS::EC2::NetworkAcl", "TakeOverTagsOf"],
  ["AWS::EC2::NetworkAcl", "Metadata"],
  ["AWS::EC2::EIP", "TakeOverTagsOf"],
  ["AWS::EC2::EIP", "Metadata"],
] as const)("CDK's deployed %s gains a name through %s, and only the Tagger is updated", async (type, way) => {
  const unnamed = cdkNetwork(type, way);
  const { stack, update } = await deployed(unnamed, { team: "a" });
  const thing = stack.thing(logicalIdOf(unnamed, type));
  const before = structuredClone(thing.data);
  expect(thing.tags).toEqual({ team: "a" });

  await update({ template: cdkNetwork(type, way, "edge") });
  expect(stack.history).toEqual(["update TagPropagator"]);
  expect([thing.tags, thing.data]).toEqual([{ team: "a", Name: "edge" }, before]);
});

test("the CDK example deploys", async () => {
  const template = synthesize((app) => new NetworkStack(app, "Network"));
  const { stack } = await deployed(template);
  expect(valuesOf("Service", stack.things())).toEqual(["network"]);
  expect(stack.thing(logicalIdOf(template, "AWS::EC2::NetworkAcl")).tags.Name).toBe("private");
  expect(stack.thing("Address").tags.Name).toBe("partner allow-list");
});

test("the SAM example deploys", async () => {
  const { aws, stack } = await deployed(example("sam.yaml"));
  const logGroup = aws.run(stack.thing("Greeter"));
  aws.sweep();
  await aws.settle();
  expect(valuesOf("Service", [stack.thing("GreeterRole"), logGroup])).toEqual(["greeter"]);
  expect(logGroup.tags.DataClass).toBe("public");
});

describe.each(bothWays)("the plain example, with %s", (_name, facts) => {
  const template = example("plain.yaml");

  test("routes through the main route table, and no tag change touches the route", async () => {
    const { stack, update } = await deployed(template, { team: "a" }, { facts });
    const table = stack.thing("Vpc").child("main route table");
    expect(stack.thing("DefaultRoute").props.RouteTableId).toBe(table.id);
    expect(stack.thing("NatIp").tags).toEqual({ team: "a", CostCenter: "4711", Name: "web NAT egress" });

    await update({
      template: template.replace("NAT egress", "way out"),
      tags: { team: "b" },
      parameters: { CostCenter: "1" },
    });
    expect(stack.history).toEqual(["update TagPropagator"]);
    expect([table.tags, stack.thing("NatIp").tags.Name]).toEqual([{ team: "b", CostCenter: "1" }, "web way out"]);
  });

  test.each([
    ["replaced", false, "UPDATE_COMPLETE"],
    ["replaced and rolled back", true, "UPDATE_ROLLBACK_COMPLETE"],
  ])("the route is in the live VPC's main route table once the VPC is %s", async (_how, fail, status) => {
    const { stack, update } = await deployed(template, {}, { facts });
    await update({ template: template.replace("10.0.0.0/16", "10.0.0.0/17"), fail });
    expect(stack.history).toEqual(expect.arrayContaining(["replace Vpc", "replace DefaultRoute"]));
    expect(stack.status).toBe(status);
    expect(stack.thing("DefaultRoute").props.RouteTableId).toBe(stack.thing("Vpc").child("main route table").id);
  });
});
