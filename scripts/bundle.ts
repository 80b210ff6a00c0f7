import { rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { build, type Metafile } from "esbuild";
import { bundleCli } from "./bundle-cli.ts";
import { noticesFor } from "./bundle-notices.ts";
import { ROOT, SHARED_OPTIONS } from "./bundle-options.ts";

export const FUNCTIONS = ["macro", "tagger", "watcher"] as const;
export const BUNDLES = [...FUNCTIONS, "cli"] as const;

// Bundled CommonJS packages `require` Node's own modules, which an ES module cannot do unaided. The macro has none.
const REQUIRE =
  'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);';

/** Replaces `<folder>/<name>` with a bundle that needs nothing outside that folder, and tells what went into each file. */
export async function bundle(name: (typeof BUNDLES)[number], folder: string): Promise<Metafile["outputs"]> {
  const outdir = resolve(folder, name);
  await rm(outdir, { recursive: true, force: true });
  const metafiles = name === "cli" ? await bundleCli(outdir) : [await bundleFunction(name, outdir)];
  const inputs = metafiles.flatMap((metafile) => Object.keys(metafile.inputs));

  const stray = inputs.find((path) => path.startsWith("test/"));
  if (stray) {
    await rm(outdir, { recursive: true });
    throw new Error(`The ${name} bundle imports ${stray}. Test support must not be shipped: remove that import.`);
  }
  await writeFile(join(outdir, "THIRD-PARTY-NOTICES.txt"), await noticesFor(inputs, ROOT));
  return Object.fromEntries(metafiles.flatMap(({ outputs }) => Object.entries(outputs)));
}

/** `index.mjs`, with a chunk beside it for whatever is imported on first use. */
async function bundleFunction(name: string, outdir: string): Promise<Metafile> {
  const { metafile } = await build({
    ...SHARED_OPTIONS,
    entryPoints: { index: `functions/${name}/index.ts` },
    outdir,
    outExtension: { ".js": ".mjs" },
    format: "esm",
    splitting: true,
    banner: { js: name === "macro" ? "" : REQUIRE },
  });
  return metafile;
}
