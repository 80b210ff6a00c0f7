import { groupBy } from "../../model/collections.ts";
import { states } from "../../model/report.ts";
import { coverageOf, hasCoverage, stacksNotChecked } from "../coverage.ts";
import { findingsIn, type Result, verdictOn } from "../result.ts";
import { asJson } from "../text.ts";

export function renderJson(result: Result): string {
  const { stacks, ...rest } = result;
  const byState = groupBy(findingsIn(stacks), ({ state }) => state);
  const covered = hasCoverage(result);
  return asJson({
    ...rest,
    verdict: verdictOn(result),
    states: Object.fromEntries(states.map((state) => [state, byState.get(state)?.length ?? 0])),
    coverage: covered
      ? { ...coverageOf(stacks.flatMap(({ things }) => things)), stacksNotChecked: stacksNotChecked(result) }
      : undefined,
    stacks: stacks.map(({ things, ...stack }) => ({
      ...stack,
      coverage: covered ? coverageOf(things) : undefined,
      things,
    })),
  });
}
