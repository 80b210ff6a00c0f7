// Usage: npm run build [-- [--out FOLDER] [macro|tagger|watcher|cli]...]
import { join } from "node:path";
import { parseArgs } from "node:util";
import { BUNDLES, bundle } from "./bundle.ts";
import { ROOT } from "./bundle-options.ts";

const { values, positionals } = parseArgs({ options: { out: { type: "string" } }, allowPositionals: true });

const unknown = positionals.find((name) => !BUNDLES.some((known) => known === name));
if (unknown) throw new Error(`There is no bundle "${unknown}". Choose from ${BUNDLES.join(", ")}.`);

const chosen = BUNDLES.filter((name) => positionals.length === 0 || positionals.includes(name));
await Promise.all(chosen.map((name) => bundle(name, values.out ?? join(ROOT, "dist"))));
