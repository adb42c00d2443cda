import type { Canvas } from "../../../projections/canvas/canvas.ts";
import { freeName, type TemplateRef } from "../../../projections/strategies/template.ts";
import { Graph, RUN_WORKFLOW } from "../../../projections/strategies/workflow.ts";
import { invalid, Refused } from "../../../schema/refusal.ts";
import type { Blueprint, Slot, StrategyStep } from "../../../schema/strategy.ts";
import { isPlainObject } from "../../../schema/values.ts";
import { extractSlots } from "../comfyui/extract-slots.ts";

type Json = Record<string, unknown>;

/** A tool call that succeeded. */
export interface SuccessfulCall {
  tool: string;
  input: Json;
  /** The JSON Schema of the tool's input. */
  schema: Json;
  wrote: string[];
}

/** These say where on one canvas a result goes, and nothing of how it is made. */
const PLACEMENT = ["replaces", "alternativeTo"];

const fieldOf = (value: unknown, key: string): unknown => (isPlainObject(value) ? value[key] : undefined);

const alternativesOf = (schema: unknown): Json[] =>
  isPlainObject(schema) ? [schema, ...[schema.anyOf ?? schema.oneOf ?? []].flat().flatMap(alternativesOf)] : [];

const isChoice = (schemas: Json[], value: string): boolean =>
  schemas.some((schema) => [schema.enum ?? [], schema.const].flat().includes(value));

/**
 * Turns calls into steps. A string stays only if the tool's schema lists it as a choice, and a key only if the schema
 * names it, so nothing that a person wrote or uploaded can be left behind. Numbers and switches stay as settings.
 */
export function abstract(
  canvas: Canvas,
  calls: SuccessfulCall[],
): Pick<Blueprint, "slots" | "steps"> & { values: Json } {
  const slots: Slot[] = [];
  const steps: StrategyStep[] = [];
  const values: Json = {};
  const made = new Map<string, TemplateRef>();

  const slotFor = (key: string, type: Slot["type"], value: unknown, optional = false): TemplateRef => {
    const stem = key.toLowerCase().match(/[a-z]{1,40}/)?.[0] ?? "value";
    const isSame = (slot: Slot): boolean =>
      slot.type === type && values[slot.name] === value && (optional || !slot.optional);
    const same = type === "seed" ? undefined : slots.find(isSame);
    const name = same?.name ?? freeName(stem, Object.keys(values));
    if (!same) slots.push({ name, type, ...(optional && { optional: true }) });
    values[name] = value;
    return { $slot: name };
  };

  const template = (value: unknown, schema: unknown, key: string, optional: boolean): unknown => {
    const schemas = alternativesOf(schema);
    const inner = (field: string): unknown => schemas.map((each) => each[field]).find(Boolean);
    if (typeof value === "number") return /seed$/i.test(key) ? slotFor("seed", "seed", value) : value;
    if (typeof value === "string") {
      if (isChoice(schemas, value)) return value;
      const kind = canvas.nodes.get(value)?.kind;
      const isWords = /^(?:prompt|text|title|role)$/.test(key);
      if (made.has(value) && !isWords) return made.get(value);
      if (kind && !isWords)
        return slotFor(key, kind === "image" || kind === "video" || kind === "audio" ? kind : "node", value);
      return slotFor(
        key,
        /^#[0-9a-f]{6}$/i.test(value) ? "color" : "text",
        value,
        optional && /^(?:title|role)$/.test(key),
      );
    }
    if (Array.isArray(value) && inner("items") && !value.some((item) => typeof item === "number")) {
      return value.map((item) => template(item, inner("items"), key, false));
    }
    if (!isPlainObject(value)) return Array.isArray(value) ? slotFor(key, "json", value) : value;
    const properties = inner("properties");
    if (Object.keys(value).some((field) => !fieldOf(properties, field))) return slotFor(key, "json", value);
    const fields = Object.entries(value).map(([field, item]) => {
      const isOptional = ![inner("required")].flat().includes(field);
      return [field, template(item, fieldOf(properties, field), field === "node" ? key : field, isOptional)];
    });
    return Object.fromEntries(fields);
  };

  const workflow = (graph: Graph): Json => {
    const extracted = extractSlots(graph, Object.keys(values));
    const earlier = (name: unknown): TemplateRef | undefined => made.get(String(extracted.values[String(name)]));
    for (const slot of extracted.slots.filter(({ name }) => !earlier(name))) {
      slots.push(slot);
      values[slot.name] = extracted.values[slot.name];
    }
    return { graph: JSON.parse(JSON.stringify(extracted.graph), (_key, value) => earlier(value?.$slot) ?? value) };
  };

  for (const { tool, input: given, schema, wrote } of calls) {
    const id = `step_${steps.length + 1}`;
    const own = Object.fromEntries(Object.entries(given).filter(([key]) => !PLACEMENT.includes(key)));
    const input = tool === RUN_WORKFLOW ? workflow(Graph.parse(own.graph)) : template(own, schema, "input", false);
    if (!isPlainObject(input) || "$slot" in input)
      throw new Refused(invalid(`${tool} declares no arguments to lift out.`));
    steps.push({ id, tool, input, checks: [] });
    for (const [index, node] of wrote.entries()) made.set(node, { $step: id, ...(index > 0 && { index }) });
  }
  return { slots, steps, values };
}
