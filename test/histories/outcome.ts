import type { StackReport, TagReport } from "../../src/model/report.ts";
import { CONTROLLER_KEY } from "./history.ts";
import type { Oracle } from "./oracle.ts";
import { excludesKey, excludesThing, givenTo, hidesAKey, isChild, type Specs, specsOf, wishesFor } from "./wishes.ts";
import type { Stack, Thing } from "./world.ts";

/** How the tags must stand once things have gone quiet. Each function returns what is wrong. */

/** Each tag is the wanted one, or the report gives the reason that is true of it. */
export function faultsAtRest(stack: Stack, report: StackReport, oracle: Oracle): string[] {
  const specs = specsOf(stack);
  return thingsOf(stack).flatMap((thing) => {
    const reported = report.things.find(({ id }) => id === thing.id);
    if (!reported || reported.unchecked) return [`${thing.id} was not checked`];
    const keys = [...givenTo(thing, specs), ...thing.tags.values()].map(({ key }) => thing.identity(key));

    return [...new Set(keys)].flatMap((key) => {
      const said = reported.tags.filter((tag) => thing.identity(tag.key) === key).map(verdictIn);
      const truths = trueVerdicts(thing, key, specs, oracle);
      const isTrue = (said.length > 0 ? said : ["nothing"]).every((verdict) => truths.includes(verdict));
      return isTrue ? [] : [`${describe(thing, key)}: reported as [${said}], but only [${truths}] would be true`];
    });
  });
}

/** A rollback has ended the stack's management: nothing that we wrote for the failed update is left. */
export function faultsAfterLastRun(stack: Stack, since: number): string[] {
  return thingsOf(stack).flatMap((thing) =>
    [...thing.tags.values()]
      .filter(({ by, at }) => by === "us" && at >= since)
      .filter(({ key, value }) => {
        const wishes = wishesFor(thing, specsOf(stack), key);
        return wishes.length < 2 && !wishes.some((wish) => wish.own || (wish.value ?? value) === value);
      })
      .map(({ key }) => `${describe(thing, key)}: left by an update that was rolled back`),
  );
}

/** Less those whose wanted tags cannot be known. Their writes are judged all the same. */
function thingsOf(stack: Stack): Thing[] {
  const things = [...stack.resources.values()].flatMap(({ thing }) => thing.withDescendants());
  return things.filter((thing) => !excludesThing(specsOf(stack), thing) && !hidesAKey(specsOf(stack), thing));
}

/** "overridden" is a remark on a tag that is right. */
const verdictIn = ({ skip, state, change }: TagReport) =>
  (skip?.reason === "overridden" ? undefined : skip?.reason) ?? change ?? state;

function describe(thing: Thing, key: string) {
  const tag = thing.tag(key);
  return `${thing.id} ${tag ? `has ${tag.key}=${tag.value} by ${tag.by}` : `lacks ${key}`}`;
}

/** What a report may truthfully say of one key. An empty list means that the tag itself is wrong. */
function trueVerdicts(thing: Thing, key: string, specs: Specs, oracle: Oracle): string[] {
  const live = thing.tag(key);
  const wishes = wishesFor(thing, specs, key);
  const [wish] = wishes;
  const spellings = [...givenTo(thing, specs), ...(live ? [live] : [])].filter(
    (tag) => thing.identity(tag.key) === key,
  );
  const excluded = spellings.some((tag) => excludesKey(specs, tag.key)) ? ["excluded-key"] : [];
  const isRight = wishes.some(({ value }) => live && value === live.value) ? ["right"] : [];

  if (key === "tag-propagator") return live?.by === "us" ? [] : ["nothing"];
  if (key === CONTROLLER_KEY && isChild(thing))
    return ["controller-key", ...(wish ? isRight : ["nothing"]), ...excluded];
  if (wish?.own) {
    const differs = wishes.some(({ value }) => value !== live?.value) ? ["own-tag"] : [];
    return [
      ...isRight,
      ...differs,
      ...(wishes.some(({ value }) => value === undefined) ? ["unresolved"] : []),
      ...excluded,
    ];
  }
  if (wishes.length > 1) return ["case-clash", ...isRight];
  if (wish && wish.value === undefined) return ["unresolved"];

  if (wish && isRight.length > 0) return live?.by === "us" && live.key !== wish.key ? [] : isRight;
  // No reason excuses a missing tag that nothing holds back, or a stale or orphaned value of ours.
  if (live?.by === "us" || (wish && !live)) return [];
  const isKnownAsGiven = live && oracle.wasShown(thing, live);
  if (wish) return isKnownAsGiven ? [] : [key === "Name" && isChild(thing) ? "own-name" : "conflict"];
  if (excluded.length > 0) return [...excluded, ...(live ? ["nothing"] : [])];
  if (isKnownAsGiven) return ["leftover"];
  return live && oracle.wasGiven(thing, key, live.value) ? ["leftover", "nothing"] : ["nothing"];
}
