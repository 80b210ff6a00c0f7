import { matches } from "./patterns.ts";

/**
 * `GetTemplate` returns "?" for every character outside ASCII. In a template read that way, each "?" is replaced
 * by this mark, and text that holds one is never taken for a tag.
 */
export const LOST = "\uFFFD";

/** The characters that come back as "?". */
export const FRAGILE = /[\P{ASCII}?]/gu;

export function garble(text: string): string {
  return text.replace(FRAGILE, LOST);
}

/** Like `matchesAny`, for patterns that may have come back garbled. */
export function mayMatchAny(patterns: readonly string[], text: string): boolean {
  return patterns.some((pattern) => matches(pattern, isGarbled(pattern) ? garble(text) : text));
}

export function isGarbled(text: string): boolean {
  return text.includes(LOST);
}
