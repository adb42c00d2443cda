import type { Blueprint } from "../../schema/strategy.ts";
import { isPlainObject } from "../../schema/values.ts";
import type { PixelSizes } from "./binding.ts";

export type TemplateRef = { $slot: string } | { $step: string; index?: number };
type Json = Record<string, unknown>;

export const isTemplateRef = (value: unknown): value is TemplateRef =>
  isPlainObject(value) && (typeof value.$slot === "string" || typeof value.$step === "string");

function mapValue(value: unknown, replace: (ref: TemplateRef) => unknown, reduce: (object: Json) => unknown): unknown {
  const inner = (item: unknown): unknown => mapValue(item, replace, reduce);
  if (isTemplateRef(value)) return replace(value);
  if (Array.isArray(value)) return value.map(inner).filter((item) => item !== undefined);
  return isPlainObject(value) ? reduce(mapFields(value, inner)) : value;
}

/** In the order of the keys. A field that gives nothing is left out. */
function mapFields(object: Json, change: (value: unknown) => unknown): Json {
  const entries = Object.keys(object)
    .sort()
    .map((key) => [key, change(object[key])]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

const mapRefs = (
  template: Json,
  replace: (ref: TemplateRef) => unknown,
  reduce = (object: Json): unknown => object,
): Json => mapFields(template, (value) => mapValue(value, replace, reduce));

function refsOf(template: Json): TemplateRef[] {
  const refs: TemplateRef[] = [];
  mapRefs(template, (ref) => refs.push(ref));
  return refs;
}

export const slotsOf = (template: Json): string[] =>
  refsOf(template).flatMap((ref) => ("$slot" in ref ? ref.$slot : []));

export const stepsOf = (template: Json): string[] =>
  refsOf(template).flatMap((ref) => ("$step" in ref ? ref.$step : []));

/** Escapes HTML. Parentheses are escaped too, or `url(…)` in a caption would be taken for an address. */
const escaped = (text: string): string => text.replace(/[&<>"'()]/g, (character) => `&#${character.charCodeAt(0)};`);

/** Values are put in once and never read as templates, so braces and markup in someone's words stay as they are. */
export function fill(template: Json, values: Json, outputs: ReadonlyMap<string, string[]>, sizes: PixelSizes): Json {
  const given = new Map(Object.entries(values));
  return mapRefs(
    template,
    (ref) => ("$slot" in ref ? given.get(ref.$slot) : outputs.get(ref.$step)?.[ref.index ?? 0]),
    (object) => {
      const { $text, $size, side, times = 1, html } = object;
      if (typeof $size === "string") {
        return Math.floor((sizes($size)?.[side === "width" ? side : "height"] ?? 0) * Number(times));
      }
      if (typeof $text !== "string") return object;
      const parts = new Map(Object.entries(object.with ?? {}).map(([name, part]) => [name, String(part)]));
      return $text.replace(/\{(\w+)\}/g, (_, name) =>
        html ? escaped(parts.get(name) ?? "") : (parts.get(name) ?? ""),
      );
    },
  );
}

/** The template with its slots and steps renamed. A slot may also become a step's output. */
export const renamed = (
  template: Json,
  slot: (name: string) => string | TemplateRef,
  step: (id: string) => string,
): Json =>
  mapRefs(template, (ref) => {
    if ("$step" in ref) return { ...ref, $step: step(ref.$step) };
    const target = slot(ref.$slot);
    return typeof target === "string" ? { $slot: target } : target;
  });

export const checksOf = ({ steps, checks }: Blueprint): Blueprint["checks"] => [
  ...steps.flatMap((step) => step.checks),
  ...checks,
];

/** Every scalar that is not a reference to a slot or a step, by its dotted path. */
export function settingsOf(value: unknown, path = ""): [path: string, value: unknown][] {
  if (isTemplateRef(value)) return [];
  if (typeof value !== "object" || value === null) return [[path, value]];
  return Object.entries(value).flatMap(([key, inner]) => settingsOf(inner, path ? `${path}.${key}` : key));
}

/** `name`, or else the first of `name_2`, `name_3`… that is not taken. */
export function freeName(name: string, taken: readonly string[]): string {
  const stem = name.replace(/_\d+$/, "");
  let free = name;
  for (let serial = 2; taken.includes(free); serial++) free = `${stem}_${serial}`;
  return free;
}
