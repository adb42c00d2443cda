import rehypeParse from "rehype-parse";
import { unified } from "unified";
import { brandsOn } from "../../../../projections/canvas/brand.ts";
import type { Canvas } from "../../../../projections/canvas/canvas.ts";
import { edgesOf, nodesOf } from "../../../../projections/canvas/graph.ts";
import { isBrand } from "../../../../projections/canvas/parts.ts";
import { search, termsOf } from "../../../../projections/canvas/search.ts";
import { staleNodes } from "../../../../projections/canvas/stale.ts";
import { slidesIn } from "../../../../projections/render/deck/members.ts";
import { wordsIn } from "../../../../projections/render/site/head.ts";
import { isHtml } from "../../../../projections/render/site/site.ts";
import type { Node } from "../../../../schema/node.ts";
import type { Run } from "../../../../schema/run.ts";
import { bytesOf } from "../../models/prompt.ts";
import { type NodeView, viewOf } from "./views.ts";

/** How much of a node's text a listing shows by default. */
const EXCERPT_BYTES = 160;
const VOICE_BYTES = 800;
const BEST_MATCHES = 20;
/** How much HTML is parsed for an excerpt of its words. */
const PARSED_CHARACTERS = 16_000;
/** What tools keep in `params` for themselves: cache keys, fingerprints and a deck's style sheet. */
const UNLISTED_PARAMS = ["made", "built", "css"];

/** The text of a brand is its voice, which every writer needs. */
const excerptOf = (node: Node): number => (isBrand(node) ? VOICE_BYTES : EXCERPT_BYTES);

/** Tags that touch get a space between them, since a heading and the paragraph after it would otherwise run together. */
function wordsOfHtml(html: string): string {
  const spaced = html.slice(0, PARSED_CHARACTERS).replaceAll("><", "> <");
  return wordsIn(unified().use(rehypeParse, { fragment: true }).parse(spaced));
}

/** A node as a listing shows it. Of HTML, an excerpt has the words, since its first bytes say nothing. */
function entryOf(canvas: Canvas, node: Node, textBytes: number): Pick<NodeView, "view" | "whole"> {
  const listed = Object.entries(node.params ?? {}).filter(([key]) => !UNLISTED_PARAMS.includes(key));
  const params = listed.length > 0 ? Object.fromEntries(listed) : undefined;
  const { whole } = viewOf(canvas, node, textBytes);
  if (textBytes > excerptOf(node) || !isHtml(node.text))
    return { view: viewOf(canvas, { ...node, params }, textBytes).view, whole };
  const { text: words, ...view } = viewOf(canvas, { ...node, params, text: wordsOfHtml(node.text) }, textBytes).view;
  return { view: { ...view, words, more: `${node.text.length} characters of HTML` }, whole: false };
}

export interface NodeListing {
  nodes: Record<string, unknown>[];
  /** The ids of those that are there whole. */
  shown: string[];
  leftOut: number;
}

/**
 * Lists as many of the nodes as fit in `maxBytes`, in order. `textBytesOf` says how much of each one's text to include.
 */
export function listNodes(
  canvas: Canvas,
  nodes: Node[],
  maxBytes: number,
  textBytesOf: (node: Node) => number = excerptOf,
): NodeListing {
  const stale = staleNodes(canvas);
  const listing: NodeListing = { nodes: [], shown: [], leftOut: nodes.length };
  let left = maxBytes;
  for (const node of nodes) {
    let { view, whole } = entryOf(canvas, node, textBytesOf(node));
    if (bytesOf(view) > left) ({ view, whole } = entryOf(canvas, node, EXCERPT_BYTES));
    left -= bytesOf(view);
    if (left < 0) break;
    listing.nodes.push({ ...view, stale: stale.has(node.id) || undefined });
    if (whole) listing.shown.push(node.id);
    listing.leftOut--;
  }
  return listing;
}

/** For each deck and each of its slides: the deck, and then its slides in order. */
function decksByPart(canvas: Canvas): Map<Node, Node[]> {
  const decks = [...canvas.nodes.values()]
    .filter(({ kind }) => kind === "deck")
    .map((deck) => [deck, ...slidesIn(canvas, deck.id).map(({ node }) => node)]);
  return new Map(decks.flatMap((parts) => parts.map((part) => [part, parts])));
}

/**
 * Every node: those that the run was pointed at, its outputs, their neighbours, brands, matches, then the latest changed.
 * Slides follow their deck in order, after the other relevant nodes, which a long deck would crowd out.
 */
export function byRelevance(canvas: Canvas, { nodes, outputs, request }: Run): Node[] {
  const all = [...canvas.nodes.values()];
  const neighbours = nodes.flatMap((id) => edgesOf(canvas, id)).flatMap(({ from, to }) => [from, to]);
  const relevant = [
    ...nodesOf(canvas, [...nodes, ...outputs.slice(-BEST_MATCHES), ...neighbours]),
    ...brandsOn(canvas),
    ...search(all, termsOf(request)).slice(0, BEST_MATCHES),
  ];
  const decks = decksByPart(canvas);
  const latest = all.sort((a, b) => b.changed.seq - a.changed.seq);
  const groups = new Set([...relevant, ...latest].map((node) => decks.get(node) ?? node));
  return [
    ...new Set([...nodesOf(canvas, nodes), ...relevant.filter((node) => !decks.has(node)), ...[...groups].flat()]),
  ];
}

/** Lists the whole canvas. The run's selected nodes share half of `maxBytes`. */
export function overviewOf(canvas: Canvas, run: Run, maxBytes: number): NodeListing {
  const selected = new Set(run.nodes);
  const share = Math.max(EXCERPT_BYTES, Math.floor(maxBytes / 2 / selected.size));
  return listNodes(canvas, byRelevance(canvas, run), maxBytes, (node) =>
    Math.max(selected.has(node.id) ? share : 0, excerptOf(node)),
  );
}
