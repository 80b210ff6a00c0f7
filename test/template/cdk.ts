import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { App, aws_ec2 as ec2, Stack } from "aws-cdk-lib";

/** The template that real CDK synthesizes for a stack. */
export function synthesize(define: (app: App) => Stack) {
  const outdir = mkdtempSync(join(tmpdir(), "tag-propagator-cdk-"));
  try {
    const app = new App({ outdir, context: { "aws:cdk:enable-path-metadata": true } });
    const { artifactId } = define(app);
    return app.synth().getStackArtifact(artifactId).template;
  } finally {
    rmSync(outdir, { recursive: true });
  }
}

/** How the resource gets its name: CDK's own Tags under `TakeOverTagsOf`, or our `Metadata`. */
export type Way = "TakeOverTagsOf" | "Metadata";

/** A VPC with a NAT gateway and a custom ACL. Its one resource of `type` has no tags, or only this `Name`. */
export function cdkNetwork(type: "AWS::EC2::NetworkAcl" | "AWS::EC2::EIP", way: Way, name?: string) {
  return synthesize((app) => {
    const stack = new Stack(app, "Network");
    stack.addTransform("TagPropagator");
    const vpc = new ec2.Vpc(stack, "Vpc", { maxAzs: 2, natGateways: 1 });
    new ec2.NetworkAcl(stack, "Acl", { vpc, subnetSelection: { subnets: vpc.privateSubnets } });

    const target = stack.node.findAll().find((node) => node.cfnResourceType === type);
    if (name && way === "TakeOverTagsOf") {
      stack.addMetadata("TagPropagator", { TakeOverTagsOf: [type] });
      target.tags.setTag("Name", name, 1000);
    } else {
      // CDK names both by itself.
      target.addPropertyDeletionOverride("Tags");
      if (name) target.addMetadata("TagPropagator", { Tags: { Name: name } });
    }
    return stack;
  });
}

export function logicalIdOf(template, type: string): string {
  return Object.keys(template.Resources).find((id) => template.Resources[id].Type === type);
}
