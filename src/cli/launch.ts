#!/usr/bin/env node
// Compiling the command takes longer than running it on a template, so the build keeps V8's compiled form beside it.
// A Node that cannot use that form ignores it. This file is built as CommonJS, which Node starts sooner.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import type { main } from "./main.ts";

const filename = join(__dirname, "main.js");
const script = new Script(readFileSync(filename, "utf8"), {
  filename,
  cachedData: readFileSync(join(__dirname, "main.cache")),
});
const start: typeof main = script.runInThisContext()(require);
start(() => import("./live.ts"));
