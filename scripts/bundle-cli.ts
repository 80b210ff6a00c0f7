import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { build, type Metafile, type Plugin } from "esbuild";
import { ROOT, SHARED_OPTIONS } from "./bundle-options.ts";

/** The commands that call AWS, and with them the SDK, are a file of their own. */
const liveApart: Plugin = {
  name: "live-apart",
  setup: (build) => build.onResolve({ filter: /^\.\/live\.ts$/ }, () => ({ path: "./live.cjs", external: true })),
};

/** Runs main.js as src/cli/launch.ts does, and saves what V8 compiled on the way. */
const REHEARSAL = `
  const script = new vm.Script(fs.readFileSync("main.js", "utf8"));
  process.on("exit", () => fs.writeFileSync("main.cache", script.createCachedData()));
  script.runInThisContext()(require);`;

export async function bundleCli(folder: string): Promise<Metafile[]> {
  const options = { ...SHARED_OPTIONS, format: "cjs" } as const;
  const builds = await Promise.all([
    build({ ...options, entryPoints: ["src/cli/launch.ts"], outfile: join(folder, "index.cjs") }),
    build({ ...options, entryPoints: ["src/cli/live.ts"], outfile: join(folder, "live.cjs") }),
    build({
      ...options,
      entryPoints: ["src/cli/main.ts"],
      outfile: join(folder, "main.js"),
      plugins: [liveApart],
      // A script that `vm` runs has only the `require` that it is handed.
      supported: { "dynamic-import": false },
      banner: { js: "(function (require) {" },
      footer: { js: "})" },
    }),
  ]);
  const plan = ["plan", "--template", join(ROOT, "examples/plain.yaml"), "--tags", "team=a"];
  execFileSync(process.execPath, ["--eval", REHEARSAL, ...plan], { cwd: folder, env: {} });
  return builds.map(({ metafile }) => metafile);
}
