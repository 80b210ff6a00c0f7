import { InvalidArgumentError } from "commander";

export const FORMATS = ["table", "json", "csv", "html"] as const;

type Pairs = ReadonlyMap<string, string>;

export interface Options {
  readonly format: (typeof FORMATS)[number];
  readonly exitCode?: boolean;
  readonly template?: string;
  readonly tags?: Pairs;
  readonly parameters?: Pairs;
  readonly all?: boolean;
  readonly region?: readonly string[];
  readonly profile?: string;
  readonly roleArn?: readonly string[];
  readonly overwrite?: readonly string[];
  readonly yes?: boolean;
}

/** The first `=` ends the key. */
export function pair(text: string, earlier: Pairs = new Map()): Pairs {
  const [key, value] = text.split(/=(.*)/s);
  if (!key || value === undefined) throw new InvalidArgumentError("Write it as KEY=VALUE.");
  if ((earlier.get(key) ?? value) !== value) throw new InvalidArgumentError("The key is given twice. Keep one.");
  return new Map([...earlier, [key, value]]);
}

/** An empty name is most likely an unset variable, and would be taken for "any stack" or "the default profile". */
export function named(text: string): string {
  if (text.trim() === "") throw new InvalidArgumentError("The name is empty. Is a shell variable unset?");
  return text;
}

/** For an option that may be repeated, and whose values must have this form. */
export function each(form: RegExp, wayOut: string): (text: string, earlier?: readonly string[]) => readonly string[] {
  return (text, earlier = []) => {
    if (!form.test(text)) throw new InvalidArgumentError(wayOut);
    return earlier.includes(text) ? earlier : [...earlier, text];
  };
}
