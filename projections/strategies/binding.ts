import * as z from "zod";
import type { Node } from "../../schema/node.ts";
import { invalid, Refused, refusalFor } from "../../schema/refusal.ts";
import { type Blueprint, type Slot, type SlotType, takesNodes } from "../../schema/strategy.ts";
import { Id, Text } from "../../schema/values.ts";
import type { Canvas } from "../canvas/canvas.ts";
import { nodesOf } from "../canvas/graph.ts";

export interface Material {
  /** Explicit values by slot, which take precedence over `nodes` and `request`. */
  slots: Record<string, unknown>;
  /** Selected nodes, which go to the slots of their kind in order. */
  nodes: string[];
  /** Fills the first text slot that needs a value and gets none from a selected note. */
  request?: string;
}

const VALUES: Record<SlotType, z.ZodType> = {
  image: Id,
  video: Id,
  audio: Id,
  node: Id,
  text: Text,
  number: z.number(),
  color: z.string().regex(/^#(?:[0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8})$/i, "must be a hex colour, such as #c04020"),
  seed: z.number().nonnegative(),
  json: z.json(),
};

export const accepts = ({ type }: Slot, kind: string): boolean => type === "node" || type === kind;

export const isRequired = (slot: Slot): boolean =>
  !slot.optional && slot.default === undefined && slot.like === undefined && slot.type !== "seed";

const reject = (detail: string): Refused => new Refused(invalid(detail));

function checkValue(canvas: Canvas, slot: Slot, value: unknown): void {
  const { error } = (slot.many ? z.array(VALUES[slot.type]) : VALUES[slot.type]).safeParse(value);
  if (error) throw new Refused(refusalFor(error, ["slots", slot.name]));
  for (const id of takesNodes(slot) ? [value].flat().map(String) : []) {
    const node = canvas.nodes.get(id);
    if (!node) throw reject(`slots.${slot.name}: there is no node "${id}".`);
    if (!accepts(slot, node.kind)) throw reject(`slots.${slot.name} takes ${slot.type}, and "${id}" is ${node.kind}.`);
    if (node.status !== "ready") throw reject(`slots.${slot.name}: node "${id}" is ${node.status}, not ready.`);
  }
}

/** A picture's size, by its node's id. */
export type PixelSizes = (node: string) => { width?: number; height?: number } | undefined;

export const sizesOn =
  (canvas: Canvas): PixelSizes =>
  (id) =>
    canvas.assets.get(canvas.nodes.get(id)?.outputs?.[0] ?? "");

/** The first precondition that these values do not meet, in words. */
export function unmet(
  { preconditions }: Blueprint,
  values: Record<string, unknown>,
  sizes: PixelSizes,
): string | undefined {
  for (const { slot, measure, min, max } of preconditions.filter(({ slot }) => values[slot] !== undefined)) {
    const items = [values[slot]].flat().map(String);
    const measured =
      measure === "count"
        ? [items.length]
        : items.map((item) => (measure === "length" ? item.length : (sizes(item)?.[measure] ?? 0)));
    for (const size of measured) {
      const bound = size < (min ?? size) ? `at least ${min}` : size > (max ?? size) && `at most ${max}`;
      if (bound) return `The ${measure} of "${slot}" must be ${bound}, and is ${size}.`;
    }
  }
}

/** A value for each slot that has one. Seeds are left open unless given. Throws if the strategy does not apply. */
export function bind(strategy: Blueprint, canvas: Canvas, material: Material): Record<string, unknown> {
  const values = new Map(Object.entries(material.slots));
  const names = strategy.slots.map(({ name }) => name);
  const unknown = [...values.keys()].find((name) => !names.includes(name));
  if (unknown) throw reject(`"${strategy.name}" has no slot "${unknown}". Its slots are: ${names.join(", ")}.`);

  const named = [...values.values()].flat();
  let spare = nodesOf(canvas, material.nodes).filter(({ id }) => !named.includes(id));
  const take = (fits: (node: Node) => boolean, many = false): Node[] => {
    const taken = spare.filter(fits).slice(0, many ? undefined : 1);
    spare = spare.filter((node) => !taken.includes(node));
    return taken;
  };
  const open = (): Slot[] => strategy.slots.filter(({ name }) => !values.has(name));
  for (const slot of open().filter(takesNodes)) {
    const ids = take(({ kind }) => accepts(slot, kind), slot.many).map(({ id }) => id);
    if (ids.length > 0) values.set(slot.name, slot.many ? ids : ids[0]);
  }
  let { request } = material;
  for (const slot of open().filter((slot) => slot.type === "text" && (isRequired(slot) || slot.name === "prompt"))) {
    const [note] = take(({ kind }) => kind === "text");
    if (note ?? request) values.set(slot.name, note?.text ?? request);
    if (!note) request = undefined;
  }

  for (const slot of strategy.slots) {
    const value = values.get(slot.name) ?? slot.default ?? values.get(slot.like ?? "");
    if (value === undefined && isRequired(slot)) {
      const way = takesNodes(slot) ? "Select one, or name it" : "Give it";
      throw reject(`"${strategy.name}" needs ${slot.name} (${slot.about ?? slot.type}). ${way} in slots.`);
    }
    if (value === undefined) continue;
    checkValue(canvas, slot, value);
    values.set(slot.name, value);
  }
  const bound = Object.fromEntries(values);
  const fault = unmet(strategy, bound, sizesOn(canvas));
  if (fault) throw reject(fault);
  return bound;
}
