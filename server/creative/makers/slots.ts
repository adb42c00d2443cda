import * as z from "zod";
import type { Canvas } from "../../../projections/canvas/canvas.ts";
import { inputsOf, nodeIn, versions } from "../../../projections/canvas/graph.ts";
import { nameOf } from "../../../projections/canvas/naming.ts";
import { assetOf, chosenFor } from "../../../projections/canvas/parts.ts";
import type { Node, NodeKind } from "../../../schema/node.ts";
import { conflict, invalid, Refused } from "../../../schema/refusal.ts";
import { Id, Label } from "../../../schema/values.ts";

/** A place for input nodes. On the canvas it is the role of their edges. */
export interface MakerSlot {
  kinds: NodeKind[];
  about: string;
  /** Narrows the kinds, such as notes to brands. */
  accepts?(node: Node): boolean;
  required?: true;
  /** Makes it an ordered list. */
  most?: number;
  /** Lets each item of the list name a role of its own. */
  roles?: true;
}
export type Slots = Record<string, MakerSlot>;

const Item = z.union([Id, z.strictObject({ node: Id, role: Label })]);
const Items = z.union([Item.transform((item) => [item]), z.array(Item)]).default([]);

/** The app reads `x-kinds` to offer the nodes that fit. */
export function shapeOf(slots: Slots): z.ZodRawShape {
  const fields = Object.entries(slots).map(([name, { kinds, about, required, most, roles }]) => {
    const field = most
      ? z
          .array(roles ? Item : Id)
          .min(required ? 1 : 0)
          .max(most)
      : Id;
    return [name, (required ? field : field.optional()).meta({ description: about, "x-kinds": kinds })];
  });
  return Object.fromEntries(fields);
}

export interface MakerInput {
  slot: string;
  role: string;
  node: Node;
}

/** A stored file, by what does not change when its node is renamed. */
export interface Source {
  hash: string;
  name: string;
}

export class Inputs {
  readonly all: MakerInput[];
  readonly replaced?: Node;
  readonly #canvas: Canvas;

  /** Making a new version of `replaced` takes each input as it is now selected. */
  constructor(canvas: Canvas, slots: Slots, given: Record<string, unknown>, replaced?: Node) {
    const own = new Set(replaced ? versions(canvas, replaced.id) : []);
    this.#canvas = canvas;
    this.replaced = replaced;
    this.all = Object.entries(slots).flatMap(([slot, { kinds, accepts, about }]) =>
      Items.parse(given[slot]).map((item) => {
        const named = nodeIn(canvas, typeof item === "string" ? item : item.node);
        const node = replaced && !own.has(named) ? chosenFor(canvas, named) : named;
        if (!kinds.includes(node.kind))
          throw new Refused(
            invalid(`${slot} takes ${kinds.join(" or ")} nodes, and "${nameOf(node)}" is ${node.kind}.`),
          );
        if (accepts && !accepts(node)) throw new Refused(invalid(`"${nameOf(node)}" does not fit ${slot}: ${about}.`));
        return { slot, node, role: typeof item === "string" ? slot : item.role };
      }),
    );
  }

  list(slot: string): Node[] {
    return this.all.filter((input) => input.slot === slot).map(({ node }) => node);
  }

  one(slot: string): Node | undefined {
    return this.list(slot)[0];
  }

  need(slot: string): Node {
    const node = this.one(slot);
    if (!node) throw new Refused(invalid(`${slot} is missing.`));
    return node;
  }

  fileOf(node: Node): Source {
    const asset = assetOf(this.#canvas, node);
    if (!asset)
      throw new Refused(
        conflict(`"${nameOf(node)}" has no file: it is ${node.status === "ready" ? "empty" : node.status}.`),
      );
    return { hash: asset.hash, name: asset.name ?? asset.hash.slice(0, 8) };
  }

  file(slot: string): Source | undefined {
    const node = this.one(slot);
    return node && this.fileOf(node);
  }
}

/** What the slots hold, read back from a node's edges. An input that a person linked goes to the first list that fits. */
export function slotsOf(canvas: Canvas, slots: Slots, id: string): Record<string, unknown> {
  const filled: Record<string, unknown> = {};
  const lists = new Map<string, unknown[]>();
  for (const { from, role, relation } of inputsOf(canvas, id)) {
    const node = canvas.nodes.get(from);
    if (relation !== "dependency" || !node || role === READ) continue;
    const fitting = Object.entries(slots).filter(
      ([, { kinds, accepts }]) => kinds.includes(node.kind) && (accepts?.(node) ?? true),
    );
    const [name, slot] =
      fitting.find(([name]) => name === role) ??
      fitting.find(([, { most }]) => most) ??
      fitting.find(([name]) => !(name in filled)) ??
      [];
    if (!name || !slot) continue;
    if (slot.most)
      lists.set(name, [...(lists.get(name) ?? []), slot.roles && role && role !== name ? { node: from, role } : from]);
    else filled[name] = from;
  }
  return { ...filled, ...Object.fromEntries(lists) };
}

/** The role of a node that was read without being given, such as a slide of the deck that was. */
export const READ = "part";
