import { childKinds } from "../model/children.ts";
import type { Installation } from "../model/installation.ts";
import type { Memory } from "../model/ledger.ts";
import type { TagReport, ThingReport, Unchecked } from "../model/report.ts";
import type { Phase } from "../plan/decide.ts";
import { givenAfter, hasUnseenWrite, type Moment, stillOurs } from "../plan/memory.ts";
import { type Policy, planThing, type Subject } from "../plan/plan-thing.ts";
import type { Declaration, Declared } from "./declaration.ts";
import { discover, type Found } from "./discover.ts";
import { holdDoubleBackups } from "./double-backups.ts";
import { ownedElsewhere } from "./ownership.ts";
import type { Ports } from "./ports.ts";
import type { Launches } from "./searches.ts";
import { type Wishes, wishesOf, withdrawn } from "./wishes.ts";

export interface Goal {
  /** Take back what we wrote, instead of following the stack. */
  readonly untag?: boolean;
  readonly overwrite?: readonly string[];
  readonly launches?: Launches;
}

/** A ledger record as it is, and as this run would leave it if it wrote no tag. */
export interface Entry {
  readonly key: string;
  readonly before: Memory | undefined;
  readonly after: Memory;
}

export interface ThingPlan extends Entry {
  readonly found: Found;
  readonly subject: Subject;
  readonly tags: readonly TagReport[];
}

export interface Survey {
  readonly plans: readonly ThingPlan[];
  /** Records that belong to no taggable thing: the stack's, and those of resources that only have children. */
  readonly histories: readonly Entry[];
  readonly unchecked: readonly ThingReport[];
  /** One of our writes is so recent that these reads may have missed it. */
  readonly mayLag: boolean;
}

/** Reads a stack's things and their records, and plans each one. It writes nothing. */
export async function survey(
  declared: Declaration,
  { untag, overwrite = [], launches }: Goal,
  { phase, installation }: { phase: Phase; installation: Installation },
  ports: Ports,
): Promise<Survey> {
  const declaration = untag ? withoutLimits(declared) : declared;
  const { stack, settings } = declaration;
  const policy: Policy = { installation, settings, phase, overwrite };
  // Taken before the reads: it is their age, not the run's, that tells whether they could show a write.
  const moment: Moment = { now: Date.now(), settled: phase === "settled" };

  const discovery = await discover(declaration, ports.things, launches);
  const memories = await ports.ledger.recall([stack.id, ...discovery.found.map(({ key }) => key)]);
  const disowned = await ownedElsewhere(discovery.found, memories, stack.id, ports.stacks);

  const entry = (key: string, memory: Pick<Memory, "declared" | "wrote" | "given">): Entry => ({
    key,
    before: memories.get(key),
    after: { ...memory, stackId: stack.id, savedAt: moment.now },
  });
  const stackGiven = givenAfter(memories.get(stack.id)?.given ?? [], [stack.tags, settings.tags], moment);
  const histories = [entry(stack.id, { declared: true, wrote: [], given: stackGiven })];
  const wishesByResource = new Map<Declared, Wishes>();
  const plans: ThingPlan[] = [];

  for (const found of discovery.found.filter((candidate) => !disowned.has(candidate))) {
    const { key, resource, thing, child } = found;
    const { wrote = [], given = [] } = memories.get(key) ?? {};
    let wishes = wishesByResource.get(resource);
    if (!wishes) {
      // A resource comes before its children, so this is its own thing and record.
      const asked = wishesOf(found, declaration, { given, wrote, stackGiven }, moment);
      wishes = untag ? withdrawn(asked) : asked;
      wishesByResource.set(resource, wishes);
    }
    if (!thing) {
      histories.push(entry(key, { declared: true, wrote, given: wishes.given }));
      continue;
    }

    const subject: Subject = {
      thing,
      isChild: child !== undefined,
      wrote,
      wanted: child ? wishes.children : wishes.itself,
      given: wishes.replaceable,
    };
    const memory = child
      ? { declared: false, wrote: stillOurs(wrote, thing, [], moment), given: [] }
      : { declared: true, wrote: stillOurs(wrote, thing, wishes.ownKeys, moment), given: wishes.given };
    plans.push({ ...entry(key, memory), found, subject, tags: planThing(subject, policy) });
  }

  return {
    plans: await holdDoubleBackups(plans, policy, stack.id, ports.things),
    histories,
    unchecked: [
      ...(launches ? discovery.unchecked.filter(wasSought) : discovery.unchecked),
      ...[...disowned].map((found) => reportOn(found, [], { state: "excluded", reason: "owned-elsewhere" })),
    ],
    mayLag: plans.some(({ subject }) => hasUnseenWrite(subject.wrote, subject.thing, moment.now)),
  };
}

export function reportOn(
  { resource, thing, child }: Found,
  tags: readonly TagReport[],
  unchecked?: Unchecked,
): ThingReport {
  const { type, id } = thing ?? { type: resource.type, id: resource.physicalId };
  return { type, id, logicalId: resource.logicalId, child: child && childKinds[child.name].label, unchecked, tags };
}

/** What we wrote is taken back wherever it is, whatever the settings have come to say since. */
function withoutLimits(declaration: Declaration): Declaration {
  const settings = { ...declaration.settings, excludeResources: [], excludeTagKeys: [], forceTagKeys: ["*"] };
  return { ...declaration, settings };
}

function wasSought({ unchecked }: ThingReport): boolean {
  return unchecked?.state !== "not-covered" && unchecked?.state !== "excluded";
}
