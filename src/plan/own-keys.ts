import { garble, isGarbled } from "../model/garbled.ts";
import type { OwnTag, OwnTags, Tags } from "../model/tags.ts";

/**
 * Finds on the live resource the own keys that came back garbled, by the shape of the key and of its value.
 * `isFromElsewhere` rules out look-alikes that the stack gives or that we wrote. What stays in doubt is uncertain.
 */
export function withLegibleKeys(
  own: OwnTags,
  live: Tags | undefined,
  isFromElsewhere: (key: string, value: string) => boolean,
): OwnTags {
  const known = new Map<string, OwnTag>();
  const uncertain = [...own.uncertain];

  for (const [key, tag] of own.known) {
    if (!isGarbled(key)) {
      known.set(key, tag);
      continue;
    }
    const { shapes = [] } = tag;
    const fits = ([liveKey, value]: [string, string]): boolean =>
      garble(liveKey) === key && shapes.some((shape) => shape === undefined || garble(shape) === garble(value));
    const fitting = [...(live ?? [])].filter(fits);
    const unexplained = fitting.filter(([liveKey, value]) => !isFromElsewhere(liveKey, value));
    const found = [fitting, unexplained].find(({ length }) => length === shapes.length);

    for (const [ownKey] of found ?? []) known.set(ownKey, { ...tag, computed: true });
    if (!found) uncertain.push(key);
    // With nothing that fits, the garbled key itself is reported as unknown.
    if (fitting.length === 0) known.set(key, { ...tag, computed: true, value: undefined });
  }
  return { known, uncertain };
}
