import type { LogicalId, Quirks } from "./history.ts";
import type { Spec } from "./spec.ts";

/** Stands in for `Date.now()`. */
export const clock = { now: 0 };

/** Who really wrote a value. "stack" is CloudFormation, or a launch that copied what the stack gave the group. */
export type Writer = "us" | "stack" | "person";

export interface Tag {
  readonly key: string;
  readonly value: string;
  readonly by: Writer;
  readonly at: number;
  readonly propagates?: boolean;
}

export class Thing {
  readonly children: Thing[] = [];
  /** By the key's identity. */
  tags = new Map<string, Tag>();
  retaggedByStackAt = 0;
  /** The tags that it had until each moment, oldest first. */
  private readonly past: { until: number; tags?: Map<string, Tag> }[] = [{ until: clock.now }];

  constructor(
    readonly id: string,
    readonly kind: LogicalId | "Volume",
    /** Absent for a thing of no stack's. */
    readonly resource: Resource | undefined,
    private readonly quirks: Quirks,
  ) {}

  identity(key: string) {
    return this.kind === "Role" ? key.toLowerCase() : key;
  }

  tag(key: string) {
    return this.tags.get(this.identity(key));
  }

  /** Without a value, removes the key. */
  write(by: Writer, key: string, value: string | undefined, propagates = this.tag(key)?.propagates) {
    const spelling = (this.quirks.rolesKeepSpelling && this.tag(key)?.key) || key;
    this.past.push({ until: clock.now, tags: this.tags });
    this.tags = new Map(this.tags);
    if (by === "stack") this.retaggedByStackAt = clock.now;
    // No design wins a race with a person's write, so even a stale read shows it.
    for (const tags of by === "person" ? [this.tags, ...this.past.map(({ tags }) => tags)] : [this.tags]) {
      if (value === undefined) tags?.delete(this.identity(key));
      else tags?.set(this.identity(key), { key: spelling, value, by, at: clock.now, propagates });
    }
  }

  /** `undefined` before its birth. A thing is born with its first tags. */
  tagsAt(time: number) {
    return (this.past.find(({ until }) => until > time) ?? this).tags;
  }

  heldSince(time: number, key: string): Tag[] {
    return this.past.filter(({ until }) => until > time).flatMap(({ tags }) => tags?.get(this.identity(key)) ?? []);
  }

  withDescendants(): Thing[] {
    return [this, ...this.children.flatMap((child) => child.withDescendants())];
  }
}

/** A declared thing, as CloudFormation knows it. */
export interface Resource {
  readonly logicalId: LogicalId;
  thing: Thing;
  generation: number;
  /** Absent once it is retained or deleted. */
  stack?: Stack;
  /** The `aws:cloudformation:stack-id` tag, which outlasts its time in that stack. */
  stackIdTag: string;
  /** The tags that CloudFormation last asked for. */
  asked: Map<string, { value: string; propagates: boolean }>;
}

export interface Stack {
  readonly id: string;
  parent?: Stack;
  nested?: Stack;
  status: string;
  updatedAt: number;
  /** What `DescribeStacks` and `GetTemplate` show. */
  spec: Spec;
  template: string;
  /** During a deploy: the spec that it comes from, or that it rolls back from. */
  otherSpec?: Spec;
  tagger?: { readonly metadata: unknown; readonly properties: string };
  resources: Map<LogicalId, Resource>;
}

export const isAtRest = (stack: Stack): boolean =>
  stack.status.endsWith("_COMPLETE") && (!stack.parent || isAtRest(stack.parent));

/** One account. */
export class World {
  readonly stacks = new Map<string, Stack>();
  readonly things = new Map<string, Thing>();
  readonly retained: Resource[] = [];
  private births = 0;

  constructor(readonly quirks: Quirks) {}

  /** An instance comes with its root volume. */
  create(kind: Thing["kind"], resource?: Resource): Thing {
    const prefix = { Server: "i", Volume: "vol", Role: "role", Group: "group" }[kind];
    const thing = new Thing(`${prefix}-${++this.births}`, kind, resource, this.quirks);
    this.things.set(thing.id, thing);
    if (kind === "Server") thing.children.push(this.create("Volume", resource));
    return thing;
  }

  launch(group: Thing): Thing {
    const instance = this.create("Server", group.resource);
    for (const { key, value, by, propagates } of group.tags.values()) {
      if (propagates) instance.write(by === "person" ? by : "stack", key, value);
    }
    group.children.push(instance);
    return instance;
  }
}
