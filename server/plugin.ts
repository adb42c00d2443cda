/** `pentimento/plugin`: what a plugin is written against. */

export * as z from "zod";
export type { Canvas } from "../projections/canvas/canvas.ts";
export { membersOf } from "../projections/canvas/parts.ts";
export type { Asset } from "../schema/asset.ts";
export type { Draft } from "../schema/events.ts";
export type { Node, NodeKind } from "../schema/node.ts";
export { Refused } from "../schema/refusal.ts";
export type { Warning } from "../schema/warning.ts";
export type { CanvasFormat, DocumentReader, NodeCheck, NodeFormat, Previewer } from "./agents/plugins/extensions.ts";
export { defineFormat, definePlugin, type Plugin, type StepStrategy } from "./agents/plugins/plugin.ts";
export type { MediaProvider, MediaService } from "./agents/plugins/providers.ts";
export { defineScript, type Script, type ScriptContext } from "./agents/plugins/script.ts";
export { defineTool, type Tool, type ToolContext, ToolFailure, type ToolResult } from "./agents/plugins/tool.ts";
export { defineMaker } from "./creative/makers/define.ts";
