import { chmod, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { type BuildOptions, build, type Metafile } from "esbuild";
import { noticesFor } from "./bundle-notices.ts";
import { shakeableSchemas } from "./bundle-schemas.ts";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));

export const FUNCTIONS = ["macro", "tagger", "watcher"] as const;
export const BUNDLES = [...FUNCTIONS, "cli"] as const;
export type Bundle = (typeof BUNDLES)[number];

// Bundled CommonJS packages `require` Node's own modules, which an ES module cannot do unaided.
const REQUIRE =
  'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);';

/** How esbuild writes `<folder>/<name>/index.mjs`, with a chunk beside it for whatever is imported on first use. */
export function bundleOptions(name: Bundle, folder: string): BuildOptions & { outdir: string; metafile: true } {
  return {
    absWorkingDir: ROOT,
    entryPoints: { index: name === "cli" ? "src/cli/main.ts" : `functions/${name}/index.ts` },
    outdir: resolve(folder, name),
    outExtension: { ".js": ".mjs" },
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    // The SDK's ES modules shed the commands we never send; its CommonJS build cannot.
    mainFields: ["module", "main"],
    plugins: [shakeableSchemas],
    // Class names do not survive this. The SDK's errors carry their `name` as a string, which does.
    minify: true,
    banner: { js: REQUIRE },
    metafile: true,
  };
}

/** Replaces `<folder>/<name>` with a bundle that needs nothing outside that folder. */
export async function bundle(name: Bundle, folder: string): Promise<Metafile> {
  const options = bundleOptions(name, folder);
  await rm(options.outdir, { recursive: true, force: true });
  const { metafile } = await build(options);
  const inputs = Object.keys(metafile.inputs);

  const stray = inputs.find((path) => path.startsWith("test/"));
  if (stray) {
    await rm(options.outdir, { recursive: true });
    throw new Error(`The ${name} bundle imports ${stray}. Test support must not be shipped: remove that import.`);
  }
  await writeFile(join(options.outdir, "THIRD-PARTY-NOTICES.txt"), await noticesFor(inputs, ROOT));
  if (name === "cli") await chmod(join(options.outdir, "index.mjs"), 0o755);
  return metafile;
}
