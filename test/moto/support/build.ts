import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, beforeEach } from "vitest";
import { bundle } from "../../../scripts/bundle.ts";
import { type MotoAccount, motoAccount } from "./account.ts";
import { functions } from "./functions.ts";

export type Installed = ReturnType<typeof functions>;

/** Builds the tagger and the watcher once, and gives each test an empty account with them installed. */
export function onMoto(use: (account: MotoAccount, installed: Installed) => void) {
  let dist: string;
  let account: MotoAccount;
  beforeAll(async () => {
    dist = await mkdtemp(join(tmpdir(), "tag-propagator-"));
    await Promise.all([bundle("tagger", dist), bundle("watcher", dist)]);
  });
  beforeEach(async () => {
    account = await motoAccount();
    use(account, functions(dist, account));
  });
  afterEach(() => account.proxy.close());
  afterAll(() => rm(dist, { recursive: true }));
}
