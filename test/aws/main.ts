import { randomBytes } from "node:crypto";
import { parseArgs } from "node:util";
import { STS } from "@aws-sdk/client-sts";
import { smoke } from "./smoke.ts";

const USAGE = `This test deploys a stack with a VPC in a real AWS account, updates it three times and deletes it.
TagPropagator must be installed there, with Mode=Apply and the keys smoke-* within TagKeys.
To go ahead, name the sandbox account that your credentials are for:

  npm run test:aws -- --confirm-account 111122223333`;

async function main() {
  const confirmed = parseArgs({ options: { "confirm-account": { type: "string" } } }).values["confirm-account"];
  if (!confirmed) throw new Error(USAGE);

  const sts = new STS();
  const { Account } = await sts.getCallerIdentity();
  if (Account !== confirmed) {
    throw new Error(`Your credentials are for account ${Account}, not ${confirmed}. Nothing was deployed.`);
  }

  // Handled every time: npm passes Ctrl-C on, so one press arrives twice.
  const interrupt = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => interrupt.abort());

  const stackName = `tag-propagator-smoke-${randomBytes(4).toString("hex")}`;
  console.log(`Deploying ${stackName} in ${Account}, ${await sts.config.region()}.`);
  await smoke(stackName, { pauseMs: 1000, looks: 600 }, console.log, interrupt.signal);
}

await main().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
