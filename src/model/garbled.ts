/**
 * `GetTemplate` returns "?" for every character outside ASCII. In a template read that way, each "?" is replaced
 * by this mark, and text that holds one is never taken for a tag.
 */
export const LOST = "\uFFFD";

/** The characters that come back as "?". */
export const FRAGILE = /[\P{ASCII}?]/gu;

export function isGarbled(text: string): boolean {
  return text.includes(LOST);
}
