import { expect, test } from "vitest";
import { bursts } from "../fixtures/bursts.ts";

// These run on the simulation and need no moto. They are here because they are too slow for `npm test`.
test.each([
  ["stacks", 500],
  ["launches", 5000],
] as const)("a burst of %s, %i at once, is all tagged in calls that grow linearly", async (kind, size) => {
  const small = await bursts[kind](size / 10);
  expect(await bursts[kind](size)).toBeLessThanOrEqual(12 * small);
});
