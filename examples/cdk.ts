import { aws_ec2 as ec2, Stack } from "aws-cdk-lib";
import type { Construct } from "constructs";

export class NetworkStack extends Stack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    this.addTransform("TagPropagator");
    this.addMetadata("TagPropagator", {
      Tags: { Service: "network" },
      // CDK gives an ACL a Name tag. From the first deploy on, TagPropagator writes it instead of CloudFormation.
      TakeOverTagsOf: ["AWS::EC2::NetworkAcl"],
    });

    const vpc = new ec2.Vpc(this, "Vpc", { maxAzs: 1 });
    new ec2.NetworkAcl(this, "Acl", {
      vpc,
      networkAclName: "private",
      subnetSelection: { subnets: vpc.privateSubnets },
    });

    const address = new ec2.CfnEIP(this, "Address");
    address.addMetadata("TagPropagator", { Tags: { Name: "partner allow-list" } });
  }
}
