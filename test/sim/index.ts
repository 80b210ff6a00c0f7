import "./environment.ts";
import { onTestFinished } from "vitest";
import { Account, type AccountOptions } from "./account.ts";

export { Account, type AccountOptions } from "./account.ts";
export { ACCOUNT_ID, REGION } from "./cloud.ts";
export { everyAws, type Facts } from "./facts.ts";
export type { Call, Fault } from "./runtime/wire.ts";
export type { Deployment, Stack } from "./stacks/stack.ts";
export type { Thing } from "./thing.ts";

/** An account that lasts until the test ends. For several in one test, use `Account.open` and `close`. */
export async function simulate(options?: AccountOptions): Promise<Account> {
  const account = await Account.open(options);
  onTestFinished(() => account.close());
  return account;
}

/** A Key/Value list, for a template's `Tags`. */
export function tagList(tags: Readonly<Record<string, unknown>>): { Key: string; Value: unknown }[] {
  return Object.entries(tags).map(([Key, Value]) => ({ Key, Value }));
}
