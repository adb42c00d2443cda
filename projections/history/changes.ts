import type { Checkpoint } from "../../schema/checkpoint.ts";
import type { Comment } from "../../schema/comment.ts";
import type { Edge } from "../../schema/edge.ts";
import type { Memory } from "../../schema/memory.ts";
import type { Node } from "../../schema/node.ts";
import type { Canvas, CanvasOverlay } from "../canvas/canvas.ts";
import type { SharedText } from "../canvas/shared-text.ts";
import { isSame } from "../values/equality.ts";
import { NODE_STATE } from "./diff.ts";

/** A node, with its shared text if that has been edited. */
export interface NodeState {
  node: Node;
  shared?: SharedText;
}

/** The records that can be taken back. */
interface Undoable {
  node: NodeState;
  edge: Edge;
  /** A digest, or the input itself where it is unrevised, which puts off the cost of its digest. */
  reading: string | Node;
  comment: Comment;
  checkpoint: Checkpoint;
  memory: Memory;
  run: { undone: boolean };
  project: { name: string };
}
export type RecordKind = keyof Undoable;

/** One record before and after a change that ended at `seq`. A missing side means that the record did not exist. */
export interface Transition<Value> {
  before?: Value;
  after?: Value;
  seq: number;
}

export type RecordChange = Transition<Undoable[RecordKind]> & { kind: RecordKind; id: string };

export function nodeStateOf({ nodes, texts }: Canvas, id: string): NodeState | undefined {
  const node = nodes.get(id);
  return node && { node, shared: texts.get(id) };
}

export function readingOf({ edges, readings, nodes }: Canvas, id: string): string | Node | undefined {
  const edge = edges.get(id);
  return edge?.relation === "dependency" ? (readings.get(id) ?? nodes.get(edge.from)) : undefined;
}

/** An id can be used again. This tells one creation of a node from another, and survives deletion and restoration. */
export const creationKey = ({ id, kind, provenance }: Node): string =>
  `${id}\n${kind}\n${provenance.actor}\n${provenance.proposal}`;

export const isSameNode = (a?: NodeState, b?: NodeState): boolean =>
  a !== undefined && b !== undefined && creationKey(a.node) === creationKey(b.node);

/** What an overlay changes in `base`. It only keeps references, so it costs nothing for the length of a text. */
export function changesIn(base: Canvas, overlay: CanvasOverlay): RecordChange[] {
  const changes: RecordChange[] = [];
  function compare<Kind extends RecordKind>(
    kind: Kind,
    ids: Iterable<string>,
    read: (canvas: Canvas, id: string) => Undoable[Kind] | undefined,
  ): void {
    for (const id of ids) {
      const [before, after] = [read(base, id), read(overlay, id)];
      if (before !== after) changes.push({ kind, id, before, after, seq: overlay.seq });
    }
  }
  const edges = overlay.edges.touched();
  compare("node", overlay.nodes.touched(), nodeStateOf);
  compare("edge", edges, (canvas, id) => canvas.edges.get(id));
  compare("reading", new Set([...edges, ...overlay.readings.touched()]), readingOf);
  compare("comment", overlay.comments.touched(), (canvas, id) => canvas.comments.get(id));
  compare("checkpoint", overlay.checkpoints.touched(), (canvas, id) => canvas.checkpoints.get(id));
  compare("memory", overlay.memories.touched(), (canvas, id) => canvas.memories.get(id));
  const undone = [...overlay.runs.touched()].filter((id) => base.runs.get(id)?.undone !== overlay.runs.get(id)?.undone);
  compare("run", undone, (canvas, id) => ({ undone: canvas.runs.get(id)?.undone === true }));
  const [was, is] = [base.project, overlay.project];
  const isRenamed = was.name !== "" && was.name !== is.name && was.forkedFrom === is.forkedFrom;
  compare("project", isRenamed ? [""] : [], ({ project }) => ({ name: project.name }));
  return changes;
}

/** False for a change that set a record to what it already was, which would make an undo do nothing. */
export function isEffective({ kind, before, after }: RecordChange): boolean {
  if (kind === "reading") return false;
  if (!isNodeState(before) || !isNodeState(after)) return !isSame(before, after);
  if (before.shared !== after.shared || !isSameNode(before, after)) return true;
  return NODE_STATE.some((field) => !isSame(before.node[field], after.node[field]));
}

const isNodeState = (record: RecordChange["before"]): record is NodeState =>
  typeof record === "object" && "node" in record && typeof record.node === "object";

/** Whether `next` edits the very node that `last` left, so that the two can be kept as one. */
const continues = (last: Transition<NodeState>, next: Transition<NodeState>): boolean =>
  last.after?.node === next.before?.node && isSameNode(last.before, last.after) && isSameNode(next.before, next.after);

/** The work to take back: for each record, its transitions, oldest first. */
export class ChangeSet {
  /** Each node as it was when it was last deleted, by anyone, under its `creationKey`. */
  readonly deleted = new Map<string, NodeState>();
  /** For each node, what it was before each stretch of revisions, and the `seq` of the first of them. */
  readonly revisions = new Map<string, { node: Node; until: number }[]>();
  readonly #byKind = new Map<RecordKind, Map<string, Transition<unknown>[]>>();

  of<Kind extends RecordKind>(kind: Kind): Map<string, Transition<Undoable[Kind]>[]> {
    const records = this.#byKind.get(kind) ?? new Map();
    this.#byKind.set(kind, records);
    return records;
  }

  add(changes: Iterable<RecordChange>): this {
    for (const { kind, id, before, after, seq } of changes) {
      const transitions = this.of(kind).get(id) ?? [];
      this.of(kind).set(id, transitions);
      transitions.push({ before, after, seq });
      if (kind !== "node") continue;
      const ofNode = this.of("node").get(id) ?? [];
      const [last, next] = ofNode.slice(-2);
      if (last && next && continues(last, next)) ofNode.splice(-2, 2, { ...next, before: last.before });
      this.#noteRevision(id, ofNode.at(-1), seq);
    }
    return this;
  }

  #noteRevision(id: string, transition: Transition<NodeState> | undefined, seq: number): void {
    const node = transition?.before?.node;
    if (!node || transition.after?.node.revisedAt !== seq) return;
    const known = this.revisions.get(id) ?? [];
    if (known.at(-1)?.node !== node) known.push({ node, until: seq });
    this.revisions.set(id, known);
  }
}
