import { readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { resource } from "../test/moto/support/seed.ts";
import { type StandIn, standIn } from "../test/moto/support/stand-in.ts";
import { many } from "./measure.ts";

export const someTags = (count: number) => Object.fromEntries(many(count, (n) => [`key-${n}`, `value-${n}`]));

export const instances = (count: number, prefix = "web") =>
  many(count, (n) => resource(`Web${n}`, "EC2::Instance", `i-${prefix}${n}`));
export const roles = (count: number) => many(count, (n) => resource(`Role${n}`, "IAM::Role", `role-${n}`));
export const addresses = (count: number) => many(count, (n) => resource(`Ip${n}`, "EC2::EIP", `192.0.2.${n}`));
export const group = (size: number) => [resource("Nodes", "AutoScaling::AutoScalingGroup", `nodes-${size}`)];

/** A function that does nothing but hand a macro's event back. */
export function bareHandler(dist: string) {
  const file = join(dist, "bare.mjs");
  writeFileSync(
    file,
    'export const handler = async ({ requestId, fragment }) => ({ requestId, status: "success", fragment });',
  );
  return file;
}

/** Lends a fresh account to one measurement. */
export async function inAccount<T>(use: (account: StandIn) => Promise<T>) {
  const account = await standIn();
  try {
    return await use(account);
  } finally {
    account.proxy.close();
  }
}

/** A template of this many resources (the Tagger included, once processed), 2 KB each. `named` gives each `Metadata` tags. */
export function templateOf(resources: number, named = false) {
  const instance = (n: number) => ({
    Type: "AWS::EC2::Instance",
    Metadata: named
      ? { TagPropagator: { Tags: { Name: `web-${n}` } } }
      : { Purpose: `web server number ${n} of the pool` },
    Properties: {
      ImageId: { Ref: "Image" },
      Tags: many(5, (k) => ({ Key: `own-${k}`, Value: { "Fn::Sub": `\${AWS::StackName}-${k}` } })),
      UserData: {
        "Fn::Base64": {
          "Fn::Join": [
            "\n",
            many(26, (line) => `echo "step ${line} of the script that starts server ${n}"`.padEnd(48, ".")),
          ],
        },
      },
    },
  });
  return {
    Transform: "TagPropagator",
    Metadata: { TagPropagator: { Tags: { image: { Ref: "Image" } } } },
    Parameters: { Image: { Type: "String", Default: "ami-1" } },
    Resources: Object.fromEntries(many(resources - 1, (n) => [`Web${n}`, instance(n)])),
  };
}

/** The largest YAML and the largest JSON file in TEMPLATE_CORPUS. */
export function largestRealTemplates() {
  const folder = process.env.TEMPLATE_CORPUS;
  const files = folder ? readdirSync(folder).map((name) => join(folder, name)) : [];
  files.sort((a, b) => statSync(b).size - statSync(a).size);
  return [/\.ya?ml$/, /\.json$/].flatMap((ending) => files.find((file) => ending.test(file)) ?? []);
}
