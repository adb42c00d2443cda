import type { Node } from "../../schema/node.ts";

type Texts = Record<"id" | "title" | "text", string[]>;
type Numbers = Record<"x" | "y" | "width" | "height" | "seq" | "revisedAt" | "changedSeq" | "rivalSeq", number[]>;
/** Values that many nodes share, each as its place in `words`. */
type Words = Record<"kind" | "status" | "actor" | "at" | "proposal" | "changedBy", number[]>;

/** Nodes with a list for each field that all of them have: a third of the JSON, and a third of the time to parse it. */
export interface NodeColumns extends Texts, Numbers, Words {
  words: string[];
  /** For each node, its other fields, if it has any. */
  others: (Partial<Node> | null)[];
}

const IN_COLUMNS: ReadonlySet<string> = new Set([
  "id",
  "kind",
  "x",
  "y",
  "width",
  "height",
  "title",
  "text",
  "status",
  "provenance",
  "revisedAt",
  "changed",
]);
const PROVENANCE_COLUMNS = 4;

function othersOf(node: Node): Partial<Node> | null {
  const fields = Object.keys(node).filter((field) => !IN_COLUMNS.has(field));
  if (Object.keys(node.provenance).length > PROVENANCE_COLUMNS) fields.push("provenance");
  return fields.length > 0 ? Object.fromEntries(fields.map((field) => [field, Reflect.get(node, field)])) : null;
}

export function toColumns(nodes: readonly Node[]): NodeColumns {
  const places = new Map<string, number>();
  const placeOf = (word: string): number => places.get(word) ?? places.set(word, places.size).size - 1;
  return {
    id: nodes.map(({ id }) => id),
    kind: nodes.map(({ kind }) => placeOf(kind)),
    x: nodes.map(({ x }) => x),
    y: nodes.map(({ y }) => y),
    width: nodes.map(({ width }) => width),
    height: nodes.map(({ height }) => height),
    title: nodes.map(({ title }) => title),
    text: nodes.map(({ text }) => text),
    status: nodes.map(({ status }) => placeOf(status)),
    actor: nodes.map(({ provenance }) => placeOf(provenance.actor)),
    seq: nodes.map(({ provenance }) => provenance.seq),
    at: nodes.map(({ provenance }) => placeOf(provenance.at)),
    proposal: nodes.map(({ provenance }) => placeOf(provenance.proposal)),
    revisedAt: nodes.map(({ revisedAt }) => revisedAt),
    changedSeq: nodes.map(({ changed }) => changed.seq),
    changedBy: nodes.map(({ changed }) => placeOf(changed.actor)),
    rivalSeq: nodes.map(({ changed }) => changed.rivalSeq),
    others: nodes.map(othersOf),
    words: [...places.keys()],
  };
}

export function fromColumns(columns: NodeColumns): Node[] {
  const { words, kind, x, y, width, height, title, text, status, others } = columns;
  const { actor, seq, at, proposal, revisedAt, changedSeq, changedBy, rivalSeq } = columns;
  return columns.id.map((id, row) => {
    const word = (column: number[]): string | undefined => words[column[row] ?? -1];
    const node = {
      id,
      kind: word(kind),
      x: x[row],
      y: y[row],
      width: width[row],
      height: height[row],
      title: title[row],
      text: text[row],
      status: word(status),
      provenance: { actor: word(actor), seq: seq[row], at: word(at), proposal: word(proposal) },
      revisedAt: revisedAt[row],
      changed: { seq: changedSeq[row], actor: word(changedBy), rivalSeq: rivalSeq[row] },
    };
    // Every column has every row, which TypeScript cannot know.
    return (others[row] ? Object.assign(node, others[row]) : node) as Node;
  });
}
