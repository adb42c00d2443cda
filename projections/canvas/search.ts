import type { Node } from "../../schema/node.ts";

const MOST_TERMS = 16;
const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });

/** The distinct words of a query, also in languages that are written without spaces. */
export function termsOf(query: string): string[] {
  const words = [...segmenter.segment(query.slice(0, 2_000).toLowerCase())].filter(({ isWordLike }) => isWordLike);
  const terms = [...new Set(words.map(({ segment }) => segment))];
  return terms.sort((a, b) => b.length - a.length).slice(0, MOST_TERMS);
}

/** The nodes that hold any of the terms, best first. A rare term counts for more, and so does one in a title. */
export function search(nodes: Iterable<Node>, terms: string[]): Node[] {
  const holders = terms.map(() => 0);
  const found = [...nodes].flatMap((node) => {
    const name = `${node.id} ${node.title}`.toLowerCase();
    const body = `${node.text} ${node.prompt ?? ""} ${node.url ?? ""}`.toLowerCase();
    const hits = terms.map((term): number => (name.includes(term) ? 2 : Number(body.includes(term))));
    for (const [index, hit] of hits.entries()) holders[index] = (holders[index] ?? 0) + Math.sign(hit);
    return hits.some(Boolean) ? [{ node, hits }] : [];
  });
  return found
    .map(({ node, hits }) => ({ node, score: hits.reduce((sum, hit, index) => sum + hit / (holders[index] || 1), 0) }))
    .sort((a, b) => b.score - a.score || b.node.changed.seq - a.node.changed.seq)
    .map(({ node }) => node);
}
