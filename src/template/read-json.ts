import { MAX_DEPTH, syntaxError, tooDeep } from "./limits.ts";

const STRING_OR_COMMENT = /"[^"\\]*(?:\\.[^"\\]*)*"?|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g;

export function readJson(text: string): unknown {
  const value = parse(text);
  if (nestsDeeper(value, MAX_DEPTH)) throw tooDeep();
  return value;
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // Comments become blanks, so that every line and column stays where it was.
    const bare = text.replace(STRING_OR_COMMENT, (part) => (part.startsWith('"') ? part : part.replace(/./g, " ")));
    if (faultIn(bare) === undefined) return JSON.parse(bare);
    const offset = firstBadOffset(bare);
    const found = offset < bare.length ? JSON.stringify(bare[offset]) : "end of the file";
    throw syntaxError(bare, offset, `unexpected ${found} in JSON. Check the commas, quotes and brackets before it.`);
  }
}

function faultIn(text: string): "cut short" | "malformed" | undefined {
  try {
    JSON.parse(text);
    return undefined;
  } catch (error) {
    const atEnd = new RegExp(`^SyntaxError: (Unexpected end|[^"]* at position ${text.length}\\b)`);
    return atEnd.test(String(error)) ? "cut short" : "malformed";
  }
}

/** V8 gives no position for an unexpected token, so find the longest start of the text that could still go on. */
function firstBadOffset(text: string): number {
  let [good, bad] = [0, text.length + 1];
  while (bad - good > 1) {
    const middle = (good + bad) >>> 1;
    if (faultIn(text.slice(0, middle)) === "malformed") bad = middle;
    else good = middle;
  }
  return good;
}

function nestsDeeper(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((child) => nestsDeeper(child, levels - 1));
}
