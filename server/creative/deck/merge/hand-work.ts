import type { Canvas } from "../../../../projections/canvas/canvas.ts";
import { versions } from "../../../../projections/canvas/graph.ts";
import type { Part } from "../../../../projections/canvas/parts.ts";
import type { OutlineSection } from "../../../../projections/render/deck/compose.ts";
import type { SlideSource } from "../../../../projections/render/deck/deck.ts";
import { withoutTitle } from "../../../../projections/render/deck/title.ts";
import type { Node } from "../../../../schema/node.ts";
import { SlideLayout } from "../../../../schema/theme.ts";
import { fingerprintOf, keysOf, pairSections } from "./pairing.ts";
import type { SlideContent } from "./text.ts";

/** What has become of each section's slides since the deck was built. */

export const contentOf = ({ title, text, params }: Node): SlideContent => ({
  title,
  text: withoutTitle({ title, text }),
  layout: SlideLayout.safeParse(params?.layout).data,
});

export const wholes = (sections: OutlineSection[]): SlideSource[] => sections.map(({ whole }) => whole);
const PIECE_NUMBER = / ?\(\d+\/\d+\)$/;

/** The slides of each section of the base. A built slide whose edge names no section is known by its words. */
export function slidesBySection(
  canvas: Canvas,
  parts: Part[],
  base: OutlineSection[],
  outside: Set<unknown>,
): Part[][] {
  const found = keysOf(wholes(base)).map((key) => parts.filter(({ edge }) => edge.role === key));
  const isBuilt = ({ node, edge }: Part): boolean =>
    edge.role?.startsWith("section ") || versions(canvas, node.id).some(({ params }) => params?.from !== undefined);
  const strays: Part[][] = [];
  const stem = ({ node }: Part): string => node.title.replace(PIECE_NUMBER, "");
  const claimed = new Set(found.flat());
  for (const part of parts.filter((part) => !claimed.has(part) && !outside.has(part.edge.role) && isBuilt(part))) {
    const last = strays.at(-1);
    if (last?.[0] && PIECE_NUMBER.test(part.node.title) && stem(last[0]) === stem(part)) last.push(part);
    else strays.push([part]);
  }
  const empty = base.flatMap(({ whole }, index) => (found[index]?.length ? [] : { ...whole, index }));
  const joined = strays.flatMap((pieces) =>
    pieces.slice(0, 1).map((first) => ({
      ...contentOf(first.node),
      title: stem(first),
      text: pieces.map(({ node }) => node.text).join("\n"),
    })),
  );
  for (const [from, to] of pairSections(empty, joined)) found[empty[from]?.index ?? -1] = strays[to] ?? [];
  return found;
}

export function isEdited(nodes: Node[], { whole, pieces }: OutlineSection): boolean {
  const print = fingerprintOf(nodes.map(contentOf));
  const asBuilt = [nodes[0]?.params?.built, fingerprintOf(pieces), fingerprintOf([whole])];
  return !asBuilt.includes(print);
}

/** Stands in for a base whose outline is gone: the sections whose slides are still as they were built. */
export function uneditedSections(parts: Part[]): OutlineSection[] {
  return [...new Set(parts.flatMap(({ edge }) => edge.role ?? []))].flatMap((role) => {
    const nodes = parts.filter(({ edge }) => edge.role === role).map(({ node }) => node);
    const pieces = nodes.map((node) => ({ ...contentOf(node), pictures: [] }));
    const [first] = pieces;
    if (!first || nodes[0]?.params?.built !== fingerprintOf(pieces)) return [];
    const text = pieces.map((piece) => piece.text).join("\n");
    return { whole: { ...first, title: first.title.replace(PIECE_NUMBER, ""), text }, pieces };
  });
}
