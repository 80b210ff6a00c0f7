import { expect, test } from "vitest";
import { tagNodeGroup } from "../sim/big-node-group.ts";

// These run on the simulation. They are here because they are too slow for `npm test`.

test("5,000 nodes get 10 tags in one run, with at most ten times the calls of 500", async () => {
  const [small, large] = [await tagNodeGroup(500), await tagNodeGroup(5000)];
  expect(small).toMatchObject({ faults: [], ec2Writes: 2 });
  expect(large).toMatchObject({ faults: [], ec2Writes: 16, idsWritten: 15_001 });
  expect(small.calls).toBeLessThan(150);
  expect(large.calls).toBeLessThanOrEqual(10 * small.calls);
});

test("5,000 nodes are finished over several runs when time runs out, and none is written twice", async () => {
  const { faults, idsWritten } = await tagNodeGroup(5000, { ledgerSeconds: 1 });
  expect([new Set(faults), idsWritten]).toEqual([new Set(["timeout"]), 15_001]);
});
