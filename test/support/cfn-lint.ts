import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import type { Template } from "../../src/template/template.ts";

/** Only rules that start with E are errors. */
export interface Finding {
  readonly rule: string;
  readonly path: string;
  readonly message: string;
}

export const lint = (texts: readonly string[]) => inPython<Finding[]>("lint", texts);
export const readWithCfnLint = (texts: readonly string[]) => inPython<Template>("read", texts);
export const translateSam = (templates: readonly Template[]) => inPython<Template>("translate", templates);
export const matchJsonSchema = (schema: unknown, documents: readonly unknown[]) =>
  inPython<boolean>(
    "validate",
    documents.map((document) => ({ schema, document })),
  );

/** One process for the whole batch, since these tools take seconds to load. */
async function inPython<Result>(task: string, batch: readonly unknown[]): Promise<Result[]> {
  const script = fileURLToPath(new URL("cfn-lint.py", import.meta.url));
  const env = { ...process.env, AWS_DEFAULT_REGION: "us-east-1" };
  const run = promisify(execFile)(process.env.PYTHON ?? "python3", [script, task], { env, maxBuffer: 2 ** 28 });
  run.child.stdin?.end(JSON.stringify(batch));
  return JSON.parse((await run).stdout);
}
