import { readFile } from "node:fs/promises";
import type { Plugin } from "esbuild";

/**
 * The SDK's schemas write their keys as `{ [_xN]: … }`. esbuild cannot know that such a key has no side effect,
 * so it keeps every shape of every EC2 operation. With the constants spelt out, it drops those that we never use.
 */
export const shakeableSchemas: Plugin = {
  name: "shakeable-schemas",
  setup(build) {
    build.onLoad({ filter: /@aws-sdk[\\/].*schemas_\d+\.js$/ }, async ({ path }) => {
      const source = await readFile(path, "utf8");
      const constants = new Map(
        [...source.matchAll(/^const (\w+) = ("\w+");$/gm)].map(([, name, text]) => [name, text]),
      );
      return {
        contents: source.replace(/\[(\w+)\]:/g, (key, name) => (constants.has(name) ? `${constants.get(name)}:` : key)),
      };
    });
  },
};
