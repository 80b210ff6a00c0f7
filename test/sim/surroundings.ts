import type { BackupSelection } from "@aws-sdk/client-backup";
import type { Cloud } from "./cloud.ts";
import { attachToGroup, fillWarmPool, scale } from "./resources/groups.ts";
import { attach } from "./resources/instances.ts";
import { addLogGroup } from "./resources/logs.ts";
import { make } from "./resources/make.ts";
import { makeMainRouteTable } from "./resources/network.ts";
import { applyTags } from "./stacks/native-tags.ts";
import type { Thing } from "./thing.ts";
import type { Props } from "./values.ts";

/** What people, controllers and AWS itself do in the account, outside any deploy. */
export class Surroundings {
  constructor(readonly cloud: Cloud) {}

  /** Makes a resource by hand, from the properties that a template would give it. */
  create(type: string, props: Props = {}): Thing {
    return make(this.cloud, type, props, "by-hand", (thing) => applyTags(thing, type, new Map(), new Map()));
  }

  /** Resizes a node group, an Auto Scaling group or a fleet, and returns the instances that it launched. */
  scale(group: Thing, size: number): Thing[] {
    return scale(this.cloud, groupIn(group), size);
  }

  fillWarmPool(group: Thing, size: number): Thing[] {
    return fillWarmPool(this.cloud, groupIn(group), size);
  }

  /** Makes a running instance a member, as `AttachInstances` does. */
  attachToGroup(group: Thing, instance: Thing): void {
    attachToGroup(this.cloud, groupIn(group), instance);
  }

  /** Attaches a volume or an interface, as Kubernetes does. Advance the clock first if it is to come later. */
  attach(instance: Thing, thing: Thing, { deleteOnTermination = false } = {}): void {
    attach(this.cloud, instance, thing, deleteOnTermination);
  }

  /** Resets its `LaunchTime`. */
  stopAndStart(instance: Thing): void {
    instance.data.LaunchTime = new Date(this.cloud.clock.now());
  }

  /** Runs a Lambda function, and returns its log group. */
  run(lambdaFunction: Thing): Thing {
    return addLogGroup(this.cloud, `/aws/lambda/${lambdaFunction.physicalId}`, [lambdaFunction, "log group"]);
  }

  makeMain(routeTable: Thing): void {
    makeMainRouteTable(this.cloud, routeTable);
  }

  /** Adds an AWS Backup plan with one selection. */
  backUp(planName: string, selection: Partial<BackupSelection>): void {
    const plan = this.create("AWS::Backup::BackupPlan", { BackupPlan: { BackupPlanName: planName } });
    this.create("AWS::Backup::BackupSelection", { BackupPlanId: plan.id, BackupSelection: selection });
  }
}

function groupIn(thing: Thing): Thing {
  return thing.type === "AWS::EKS::Nodegroup" ? thing.child("Auto Scaling group") : thing;
}
