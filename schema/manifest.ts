import * as z from "zod";
import { Asset } from "./asset.ts";
import { Relation } from "./edge.ts";
import { EVENT_TYPES, PROPOSABLE_TYPES } from "./events.ts";
import { NodeKind } from "./node.ts";
import { ActionKind } from "./step.ts";
import { versionOf } from "./versions.ts";

const Described = z.object({ name: z.string(), description: z.string() });

/** What a tool does besides answering. A grant can ask for approval by any of these. */
export const ToolEffect = z.enum(["writes", "destroys", "costs", "outside"]);
export type ToolEffect = z.infer<typeof ToolEffect>;

export const ToolListing = Described.extend({
  family: z.enum(["canvas", "generation", "native", "recovery", "library", "mcp", "run"]),
  kind: ActionKind,
  effects: z.array(ToolEffect),
  drivers: z.array(z.string()).optional().describe("If set, only runs that these scripts drive may call it"),
  input: z.record(z.string(), z.unknown()).describe("A JSON Schema"),
  plugin: z.string().optional().describe("The plugin that adds it, unless it is built in"),
});
export type ToolListing = z.infer<typeof ToolListing>;

/** The part of the manifest that is the same for every project on a server. */
export const ServerManifest = z.object({
  kinds: z.array(NodeKind),
  relations: z.array(Relation),
  events: z.array(z.object({ type: z.string(), v: z.int(), proposable: z.boolean() })),
  tools: z.array(ToolListing),
  skills: z.array(Described),
  scripts: z
    .array(Described.extend({ id: z.string(), input: ToolListing.shape.input }))
    .describe("What can drive a run without a model. A run names one as its `strategy`"),
  formats: z
    .array(z.object({ name: z.string(), title: z.string(), extension: z.string(), kinds: z.array(NodeKind) }))
    .optional()
    .describe("What can be exported. A format without `kinds` is of the whole canvas"),
});
export type ServerManifest = z.infer<typeof ServerManifest>;

export const Manifest = ServerManifest.extend({ artifacts: z.array(Asset) });
export type Manifest = z.infer<typeof Manifest>;

/** The vocabulary alone. A server adds its tools and skills. */
export const BASE_MANIFEST: ServerManifest = {
  kinds: NodeKind.options,
  relations: Relation.options,
  events: EVENT_TYPES.filter((type) => !type.startsWith("account.")).map((type) => ({
    type,
    v: versionOf(type),
    proposable: PROPOSABLE_TYPES.includes(type),
  })),
  tools: [],
  skills: [],
  scripts: [],
};
