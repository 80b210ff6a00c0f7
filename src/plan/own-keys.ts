import { FRAGILE, isGarbled, LOST } from "../model/garbled.ts";
import type { OwnTag, OwnTags, Tags } from "../model/tags.ts";

/** Finds on the live resource the own keys that came back garbled. Where several would fit, each is uncertain. */
export function withLegibleKeys(own: OwnTags, live: Tags | undefined, stackTags: Tags): OwnTags {
  const known = new Map<string, OwnTag>();
  const uncertain = own.uncertain.map(asPattern);

  for (const [key, tag] of own.known) {
    if (!isGarbled(key)) known.set(key, tag);
    else if (!live) uncertain.push(asPattern(key));
    else {
      const fitting = [...live.keys()].filter((liveKey) => liveKey.replace(FRAGILE, LOST) === key);
      const unexplained = fitting.filter((liveKey) => live.get(liveKey) !== stackTags.get(liveKey));
      const found = [fitting, unexplained].find((keys) => keys.length === (tag.alike ?? 1));
      // With nothing that fits, the garbled key stays, and is reported as unknown.
      for (const ownKey of found ?? (fitting.length === 0 ? [key] : [])) known.set(ownKey, { ...tag, computed: true });
      if (!found) uncertain.push(...fitting);
    }
  }
  return { known, uncertain };
}

function asPattern(key: string): string {
  return key.replaceAll(LOST, "*");
}
