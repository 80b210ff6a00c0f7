// Writes the files that are made from the source. Tests check that they are current.
import { writeFile } from "node:fs/promises";
import { coveragePage } from "./coverage-page.ts";
import { settingsJsonSchema } from "./schema.ts";

await writeFile(new URL("../docs/coverage.md", import.meta.url), coveragePage());
await writeFile(new URL("../schema/tag-propagator.schema.json", import.meta.url), settingsJsonSchema());
