import type { Canvas } from "../../../../projections/canvas/canvas.ts";
import { edgesOf, inputsOf } from "../../../../projections/canvas/graph.ts";
import { isBrand } from "../../../../projections/canvas/parts.ts";
import { slidesIn } from "../../../../projections/render/deck/members.ts";
import { clip } from "../../../../projections/values/excerpt.ts";
import type { Node } from "../../../../schema/node.ts";

/** How nodes are shown to agents. It is always JSON, so that nothing in a node can pass for the text around it. */

const LINKS = 12;
const MOST_SLIDES = 60;

const some = <Item>(items: Item[], most = LINKS): Item[] | undefined =>
  items.length > 0 ? items.slice(0, most) : undefined;

export interface NodeView {
  view: Record<string, unknown>;
  /** Whether the view shows, uncut, every field that the agent could overwrite. */
  whole: boolean;
  /** The offset at which its text stops. */
  end: number;
}

/** The end offset of the longest text from `offset` that fits in `maxBytes`. A character is never split. */
export function endWithin(text: string, offset: number, maxBytes: number): number {
  const { read } = new TextEncoder().encodeInto(
    text.slice(offset, offset + maxBytes + 1),
    new Uint8Array(Math.max(4, maxBytes)),
  );
  return offset + read;
}

/** The ids of a deck's slides as they are presented, or of a group's members in their order. */
function memberIds(canvas: Canvas, { id, kind }: Node): string[] {
  if (kind === "deck") return slidesIn(canvas, id).map(({ node }) => node.id);
  return edgesOf(canvas, id)
    .filter(({ from, relation }) => from === id && relation === "grouping")
    .sort((a, b) => (a.order ?? Number.MAX_SAFE_INTEGER) - (b.order ?? Number.MAX_SAFE_INTEGER))
    .map(({ to }) => to);
}

/** A node with up to `maxBytes` of its text, from `offset`. */
export function viewOf(canvas: Canvas, node: Node, maxBytes: number, offset = 0): NodeView {
  const { id, kind, title, text, status, error, choice, url, prompt, params } = node;
  const end = endWithin(text, offset, maxBytes);
  const settings = params && JSON.stringify(params);
  const members = memberIds(canvas, node);
  const mostMembers = kind === "deck" ? MOST_SLIDES : LINKS;
  const view = {
    id,
    kind,
    about: isBrand(node) ? "A brand, for apply_brand and set_brand. Its text is the voice to write in." : undefined,
    title: clip(title, maxBytes) || undefined,
    status: status === "ready" ? undefined : status,
    error: error && clip(error, 300),
    choice,
    locked: node.lockedBy ? true : undefined,
    url: url && clip(url, maxBytes),
    prompt: prompt && clip(prompt, maxBytes),
    params: settings && settings.length > maxBytes ? clip(settings, maxBytes) : params,
    files: some((node.outputs ?? []).flatMap((hash) => canvas.assets.get(hash)?.type ?? [])),
    inputs: some(
      inputsOf(canvas, id).map(({ from, relation, role }) => [relation, from, ...(role ? [clip(role, 40)] : [])]),
    ),
    members: some(members, mostMembers),
    moreMembers: members.length > mostMembers ? members.length - mostMembers : undefined,
    text: text.slice(offset, end).toWellFormed() || undefined,
    more: end < text.length ? `${text.length - end} more characters` : undefined,
  };
  return {
    view,
    end,
    whole: end >= text.length && [title, url, prompt, settings].every((field = "") => field.length <= maxBytes),
  };
}

/** The node's first picture, if it has one. */
export const pictureOf = (canvas: Canvas, { outputs = [] }: Node): string[] =>
  outputs.filter((hash) => canvas.assets.get(hash)?.width !== undefined).slice(0, 1);
