import * as z from "zod";
import type { ToolListing } from "../../../schema/manifest.ts";
import type { ActionKind } from "../../../schema/step.ts";
import type { Tool } from "./tool.ts";

/** MCP lists these beside the plugins' tools. */
export const TASK_TOOL_NAMES = { begin: "begin_task", wait: "wait" } as const;

/** Converting every tool's schema is a third of a server's start, and the same schemas are listed again and again. */
const converted = new WeakMap<z.ZodType, ToolListing["input"]>();

/** Bounds that only guard the server are left out: they cost tokens, and llama.cpp cannot make a grammar of them. */
export function jsonSchemaOf(schema: z.ZodType): ToolListing["input"] {
  const known = converted.get(schema);
  if (known) return known;
  const { $schema: _dialect, ...listed } = z.toJSONSchema(schema, {
    io: "input",
    unrepresentable: "any",
    override({ jsonSchema }) {
      for (const keyword of ["pattern", "maxLength", "propertyNames"]) delete jsonSchema[keyword];
      for (const bound of ["minimum", "maximum", "maxItems"]) {
        if (Math.abs(Number(jsonSchema[bound])) >= (bound === "maxItems" ? 50 : 1e9)) delete jsonSchema[bound];
      }
    },
  });
  converted.set(schema, listed);
  return listed;
}

export const kindOf = ({ kind, family, effects }: Tool): ActionKind =>
  kind ?? (family === "canvas" && effects.includes("writes") ? "canvas_mutation" : "tool_call");

export function listingOf(tool: Tool): ToolListing {
  const { name, description, family, effects, drivers, listedInput = jsonSchemaOf(tool.input) } = tool;
  return { name, description, family, kind: kindOf(tool), effects, ...(drivers && { drivers }), input: listedInput };
}
