import type { Nodes, Table } from "mdast";
import { toString as textOf } from "mdast-util-to-string";
import { kindOf } from "../design/figure.ts";
import { MOST_COLUMNS } from "../design/table.ts";

/** Splits Markdown in two near a given fraction, preferring line, then sentence, then word boundaries. No words are dropped. */

type Pair<Item> = [Item, Item] | undefined;

const BOUNDARIES = [/\n/g, /[.!?;] |[。！？；]/g, /[ ，、]/g, /./gsu];

/** Estimates how many lines a node takes. */
function weightOf(node: Nodes): number {
  if (node.type === "code") return kindOf(node) === "code" ? node.value.split("\n").length : 12;
  if (node.type === "image") return 4;
  if (node.type === "math") return 2;
  if (!("children" in node)) return textOf(node).length / 80;
  const inner = node.children.reduce((sum, child) => sum + weightOf(child), 0);
  return inner + (["paragraph", "heading", "tableRow"].includes(node.type) ? 1 : 0);
}

function cutText(text: string, share: number): Pair<string> {
  const off = (at: number): number => Math.abs(at / text.length - share);
  for (const boundary of BOUNDARIES) {
    const places = Array.from(text.matchAll(boundary), ({ 0: found, index }) => index + found.length).filter(
      (at) => at < text.length,
    );
    const [at] = places.sort((a, b) => off(a) - off(b));
    if (at && off(at) < 0.3) return [text.slice(0, at).trimEnd(), text.slice(at)];
  }
}

/** A heading stays with what follows it. */
export function cutAmong<Item extends Nodes>(items: Item[], share: number): Pair<Item[]> {
  const weights = items.map(weightOf);
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  let before = 0;
  let best = 0;
  let bestOff = Infinity;
  for (let index = 1; index < items.length; index++) {
    before += weights[index - 1] ?? 0;
    const off = Math.abs(before / total - share) - (items[index]?.type === "heading" ? 0.15 : 0);
    if (off < bestOff && items[index - 1]?.type !== "heading") [best, bestOff] = [index, off];
  }
  const heaviest = weights.indexOf(Math.max(...weights));
  // One long list after a short sentence is better cut within than after the sentence.
  const within = bestOff > 0.3 && items[heaviest] ? cut(items[heaviest], share) : undefined;
  if (within)
    return [
      [...items.slice(0, heaviest), within[0]],
      [within[1], ...items.slice(heaviest + 1)],
    ];
  const at = best || Math.floor(items.length / 2);
  return at > 0 ? [items.slice(0, at), items.slice(at)] : undefined;
}

/** Both parts keep the headings; a table that is too wide keeps its first column in both. */
function cutTable(table: Table, share: number): Pair<Table> {
  const [header, ...rows] = table.children;
  if (!header) return undefined;
  if (header.children.length > MOST_COLUMNS) {
    const middle = Math.ceil(header.children.length / 2);
    const keeping = (keeps: (column: number) => boolean): Table => ({
      ...table,
      align: table.align?.filter((_, column) => keeps(column)),
      children: table.children.map((row) => ({ ...row, children: row.children.filter((_, column) => keeps(column)) })),
    });
    return [keeping((column) => column < middle), keeping((column) => column === 0 || column >= middle)];
  }
  if (rows.length < 2) return undefined;
  const at = Math.min(rows.length - 1, Math.max(1, Math.round(rows.length * share)));
  return [
    { ...table, children: [header, ...rows.slice(0, at)] },
    { ...table, children: [header, ...rows.slice(at)] },
  ];
}

function cut<Item extends Nodes>(node: Item, share: number): Pair<Item> {
  if (node.type === "table") return cutTable(node, share) as Pair<Item>;
  if (node.type === "code" && kindOf(node) !== "code") return undefined;
  if (node.type === "math" || node.type === "inlineMath") return undefined;
  if ("value" in node) {
    const texts = cutText(node.value, share);
    return (
      texts && [
        { ...node, value: texts[0] },
        { ...node, value: texts[1] },
      ]
    );
  }
  const parts = "children" in node ? cutAmong<Nodes>(node.children, share) : undefined;
  if (!parts) return undefined;
  const [head, tail] = parts;
  const numbering = node.type === "list" &&
    node.ordered && { start: (node.start ?? 1) + node.children.length - tail.length };
  return [
    { ...node, children: head },
    { ...node, children: tail, ...numbering },
  ];
}
