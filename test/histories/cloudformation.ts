import type { Change, History, LogicalId, Step } from "./history.ts";
import type { Spec } from "./spec.ts";
import { edited, plainResource, plainSpec, processedTemplate, type ResourceSpec, resourcesIn } from "./spec.ts";
import { clock, type Resource, type Stack, type World } from "./world.ts";

/** A deploy stops after each stage, and says what the stage set off. */
export type Deploy = Generator<{ readonly callsTagger?: Stack; readonly settled?: Stack }, void>;

type Failure = Extract<Step, { do: "deploy" }>["fails"];

/** One stack's part in a deploy. */
interface Move {
  readonly stack: Stack;
  readonly to: Spec;
}

export function newStack(world: World, name: string, spec: Spec): Stack {
  const id = `arn:aws:cloudformation:us-east-1:111111111111:stack/${name}/1`;
  const stack: Stack = { id, status: "REVIEW_IN_PROGRESS", updatedAt: 0, spec, template: "", resources: new Map() };
  world.stacks.set(id, stack);
  return stack;
}

export function mainStack(world: World, { resources, nested }: History): Stack {
  const root = newStack(world, "main", plainSpec(resources, true));
  if (nested) root.nested = Object.assign(newStack(world, "nested", plainSpec([nested], false)), { parent: root });
  return root;
}

export function update(world: World, root: Stack, changes: readonly Change[], fails?: Failure): Deploy {
  const { nested } = root;
  const below = nested ? changes.filter((change) => change.nested) : [];
  const to = edited(
    root.spec,
    changes.filter((change) => !below.includes(change)),
  );
  const moves = [...(nested ? [{ stack: nested, to: { ...edited(nested.spec, below), tags: to.tags } }] : [])];
  if (root.status === "REVIEW_IN_PROGRESS") return run(world, "CREATE", [...moves, { stack: root, to }]);
  const affected = moves.filter((move) => JSON.stringify(move.to) !== JSON.stringify(move.stack.spec));
  return run(world, "UPDATE", [...affected, { stack: root, to }], fails);
}

/** Imports a retained resource, if there is one that the stack has room for. */
export function* importInto(world: World, stack: Stack): Deploy {
  const resource = world.retained.find(({ logicalId }) => !stack.resources.has(logicalId));
  if (!resource) return;
  world.retained.splice(world.retained.indexOf(resource), 1);
  const to = edited(stack.spec, []);
  to.resources[resource.logicalId] = { ...plainResource(), imported: true };
  stack.resources.set(
    resource.logicalId,
    Object.assign(resource, { stack, stackIdTag: stack.id, generation: 0, asked: new Map() }),
  );
  yield* run(world, "IMPORT", [{ stack, to }]);
}

/** Nested stacks come first in `moves`: they finish before their root. */
function* run(world: World, action: string, moves: readonly Move[], fails?: Failure): Deploy {
  const before = moves.map(({ stack }) => ({ stack, to: stack.spec, resources: new Map(stack.resources) }));
  for (const { stack } of moves) stack.updatedAt = clock.now;
  begin(`${action}_IN_PROGRESS`, moves);
  yield {};
  if (fails !== "at once") yield* provideAll(world, moves);
  if (!fails || fails === "after the Tagger") yield* updateTaggers(moves);
  const after = moves.map(({ stack }) => [...stack.resources.values()]);

  if (fails) {
    begin("UPDATE_ROLLBACK_IN_PROGRESS", before);
    yield {};
    for (const { stack, resources } of before) stack.resources = new Map([...stack.resources, ...resources]);
    yield* provideAll(world, moves);
    yield* updateTaggers(moves);
  }
  const complete = fails ? "UPDATE_ROLLBACK_COMPLETE" : `${action}_COMPLETE`;
  if (action === "UPDATE") {
    for (const { stack } of moves) stack.status = `${complete}_CLEANUP_IN_PROGRESS`;
    yield {};
  }
  for (const [index, { stack, resources }] of before.entries()) {
    cleanUp(world, stack, new Set([...resources.values(), ...after[index]]), !fails);
    stack.status = complete;
    if (!stack.parent) for (const move of moves) move.stack.otherSpec = undefined;
    yield { settled: stack };
  }
}

/** Shows the new tags and templates, which nothing has acted on yet. */
function begin(status: string, moves: readonly Move[]) {
  for (const { stack, to } of moves) {
    const template = JSON.stringify(processedTemplate(to, stack.nested !== undefined));
    Object.assign(stack, { status, otherSpec: stack.spec, spec: to, template });
  }
}

function* provideAll(world: World, moves: readonly Move[]): Deploy {
  for (const { stack } of moves) for (const [id, spec] of resourcesIn(stack.spec)) provide(world, stack, id, spec);
  yield {};
}

function* updateTaggers(moves: readonly Move[]): Deploy {
  for (const { stack } of moves) {
    const tagger = JSON.parse(stack.template).Resources.TagPropagator;
    if (!tagger) continue;
    // The Tagger is called only when its resolved properties change.
    const properties = JSON.stringify(tagger.Properties, (key, value) =>
      key === "Ref" ? stack.resources.get(value)?.thing.id : value,
    );
    if (properties === stack.tagger?.properties) continue;
    stack.tagger = { metadata: stack.tagger?.metadata, properties };
    yield { callsTagger: stack };
    stack.tagger = { metadata: tagger.Metadata, properties };
  }
}

/** Creates, replaces or retags one resource. CloudFormation writes only the tags that differ from its last request. */
function provide(world: World, stack: Stack, logicalId: LogicalId, { generation, own }: ResourceSpec) {
  let resource = stack.resources.get(logicalId);
  if (resource?.generation !== generation) {
    resource = { logicalId, generation, stack, stackIdTag: stack.id, asked: new Map() } as Resource;
    resource.thing = world.create(logicalId, resource);
    stack.resources.set(logicalId, resource);
  }
  const { thing, asked: former } = resource;
  const stackTags = logicalId !== "Role" || world.quirks.rolesGetStackTags ? Object.entries(stack.spec.tags) : [];
  const tags = [
    ...stackTags.map(([key, value]) => ({ key, value, propagates: true })),
    ...Object.entries(own).map(([key, { value, propagates }]) => ({ key, value, propagates })),
  ];
  const winners = new Map(tags.map((tag) => [thing.identity(tag.key), tag]));
  resource.asked = new Map([...winners.values()].map(({ key, ...tag }) => [key, tag]));

  for (const key of former.keys()) if (!resource.asked.has(key)) thing.write("stack", key, undefined);
  for (const [key, { value, propagates }] of resource.asked) {
    const isAsBefore = former.get(key)?.value === value && former.get(key)?.propagates === propagates;
    if (!isAsBefore) thing.write("stack", key, value, propagates);
  }
}

function cleanUp(world: World, stack: Stack, known: ReadonlySet<Resource>, mayRetain: boolean) {
  if (!stack.spec.transform) stack.tagger = undefined;
  for (const id of stack.resources.keys()) if (!stack.spec.resources[id]) stack.resources.delete(id);
  for (const resource of known) {
    if (stack.resources.get(resource.logicalId) === resource) continue;
    resource.stack = undefined;
    if (mayRetain && stack.spec.retained.includes(resource.logicalId)) world.retained.push(resource);
    else for (const { id } of resource.thing.withDescendants()) world.things.delete(id);
  }
}
