import { expect, test } from "vitest";
import { tagNodeGroup } from "../sim/big-node-group.ts";

test("a node group's calls grow by one for every four nodes at most", async () => {
  const [small, large] = [await tagNodeGroup(20), await tagNodeGroup(200)];
  expect(large).toMatchObject({ faults: [], ec2Writes: 1 });
  expect(large.calls - small.calls).toBeLessThanOrEqual(180 / 4);
});

test("a node group is finished by the next run when time runs out, and nothing is written twice", async () => {
  expect(await tagNodeGroup(400, { ledgerSeconds: 6 })).toMatchObject({
    faults: ["timeout"],
    ec2Writes: 2,
    idsWritten: 1201,
  });
});
