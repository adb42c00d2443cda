import { LIMITS } from "../../schema/limits.ts";
import { NODE_FIELDS, type Node } from "../../schema/node.ts";
import { patched } from "../canvas/fold-nodes.ts";
import { SharedText } from "../canvas/shared-text.ts";
import { creationKey, isSameNode, type NodeState, type Transition } from "./changes.ts";
import { agree, DELETED_SINCE, ID_TAKEN, type Rewound, rewindFields } from "./rewind-record.ts";
import { rewindText } from "./rewind-text.ts";

/** A node as it should become. `update` turns its shared text into `node.text`. */
export interface NodeTarget extends NodeState {
  update?: string;
}

export interface NodeRewind {
  /** Each node as it was when it was last deleted. */
  deleted: ReadonlyMap<string, NodeState>;
  /** Why a node that appeared at `seq` must stay, such as someone's comment on it. */
  attachmentTo(id: string, seq: number): string | undefined;
  /** This actor's later edits do not keep a node from being removed. */
  owner?: string;
  /** Leaves shared text alone. Typing must never build on an update that only a client has worked out. */
  isPreview?: boolean;
}

/** A node part of the way back. Its text is worked out last, from all the `edits` to take back, oldest first. */
interface Rewinding extends NodeState {
  edits: { before: NodeState; after: NodeState }[];
  /** The node before any of its fields were reset. */
  start: Node;
}

const SIMPLE_FIELDS = NODE_FIELDS.filter((field) => field !== "text");
const FIELD_GROUPS = [["x", "y"] as const, ...[...SIMPLE_FIELDS, "choice", "lockedBy"].map((field) => [field])];
const CONTENT = [...SIMPLE_FIELDS.filter((field) => field !== "width" && field !== "height"), "choice", "lockedBy"];

const begin = (state: NodeState): Rewinding => ({ ...state, edits: [], start: state.node });

const sharedTextOf = ({ node, shared }: NodeState): SharedText =>
  shared ?? SharedText.seed(node.provenance.proposal, node.text);

/** The fold marks a node as failed when its run ends early. That is nobody's work, so it hinders nothing. */
function withoutAbandonment(node: Node, after: Node): Node {
  if (after.status !== "running" || node.status !== "failed") return node;
  const { error: _error, ...rest } = node;
  return { ...rest, status: "running", ...(after.error !== undefined && { error: after.error }) };
}

function textOf(state: Rewinding, isPreview = false): { text: string; update?: string } {
  const { node, edits } = state;
  // A client's view has no Yjs update for a pending replacement, so its text is followed as a plain string if it can be.
  const follows = ({ after }: Rewinding["edits"][number], index: number): boolean =>
    after.node.text === (edits[index + 1]?.before.node ?? node).text;
  if (edits.length === 0 || (isPreview && edits.every(follows))) return { text: (edits[0]?.before.node ?? node).text };
  const versions = edits.map(({ before, after }) => ({ before: sharedTextOf(before), after: sharedTextOf(after) }));
  const { text, update } = rewindText(sharedTextOf(state), versions);
  return isPreview ? { text } : { text, update };
}

function rewindEdit(state: Rewinding, before: NodeState, after: NodeState, reasons: string[]): void {
  if (state.node.lockedBy && state.node.lockedBy !== after.node.lockedBy) {
    reasons.push("it has been locked since");
    return;
  }
  const node = before.node.status === after.node.status ? state.node : withoutAbandonment(state.node, after.node);
  state.node = rewindFields(node, before.node, after.node, FIELD_GROUPS as (keyof Node)[][], reasons);
  if (before.shared !== after.shared || before.node.text !== after.node.text) state.edits.unshift({ before, after });
}

/** Why a node that appeared as `after` must stay, and the node as it then stays. */
function obstacleToRemoval(
  state: Rewinding,
  { after, seq }: { after: NodeState; seq: number },
  { owner, isPreview, attachmentTo }: NodeRewind,
): { reason: string; kept: Rewinding } | undefined {
  const { id, changed, lockedBy } = state.start;
  const whole = { ...state, node: state.start, edits: [] };
  const isOwnersAlone = changed.actor === owner && changed.rivalSeq <= after.node.changed.seq;
  if (!isOwnersAlone && textOf(state, isPreview).text !== after.node.text) {
    return { reason: "it has been written in since", kept: lockedBy ? whole : { ...whole, edits: state.edits } };
  }
  const isUnchanged = agree(withoutAbandonment(state.node, after.node), after.node, CONTENT as (keyof Node)[]);
  const reason = isOwnersAlone || isUnchanged ? attachmentTo(id, seq) : "it has been changed since";
  return reason === undefined ? undefined : { reason, kept: whole };
}

interface RewoundNode extends Rewound<NodeTarget> {
  /** It was to be removed, and stays for someone's work. */
  isKept: boolean;
  /**
   * A state to pass through on the way to `target`. A node returns as it was last deleted, so the edits that are taken
   * back with its removal or its return stay events of their own. Otherwise undoing an earlier deletion would redo them.
   */
  via?: NodeTarget;
}

function targetOf(state: Rewinding, isPreview?: boolean): NodeTarget {
  const { text, update } = textOf(state, isPreview);
  return { node: { ...state.node, text }, shared: state.shared, update };
}

/** Walks back through a node's transitions. */
export function rewindNode(
  now: NodeState | undefined,
  transitions: readonly Transition<NodeState>[],
  rewind: NodeRewind,
): RewoundNode {
  const reasons: string[] = [];
  let state = now && begin(now);
  // An earlier transition may bring a removed node back, so whether it can be removed is decided after the walk.
  const removed = new Map<string, { state: Rewinding; after: NodeState; seq: number }>();
  for (const { before, after, seq } of transitions.toReversed()) {
    if (before && after && isSameNode(before, after)) {
      if (state && isSameNode(state, after)) rewindEdit(state, before, after, reasons);
      else reasons.push(DELETED_SINCE);
      continue;
    }
    if (state && after && isSameNode(state, after)) {
      removed.set(creationKey(after.node), { state, after, seq });
      state = undefined;
    }
    if (before && state && !isSameNode(state, before)) reasons.push(ID_TAKEN);
    if (before && !state) {
      const key = creationKey(before.node);
      state = removed.get(key)?.state ?? begin(rewind.deleted.get(key) ?? before);
      removed.delete(key);
    }
  }
  const obstacle = [...removed.values()]
    .map((removal) => obstacleToRemoval(removal.state, removal, rewind))
    .find(Boolean);
  if (obstacle) reasons.splice(0, reasons.length, obstacle.reason);
  const [final, isKept] = [obstacle?.kept ?? state, obstacle !== undefined];
  if (!final) {
    const removal = now && removed.get(creationKey(now.node));
    const wasBroughtBack = removal && removal.after.node.provenance.seq < removal.seq;
    const via = wasBroughtBack ? targetOf(removal.state, rewind.isPreview) : undefined;
    return { reasons: transitions[0]?.before ? reasons : [], isKept, via };
  }
  const target = targetOf(final, rewind.isPreview);
  const { node, shared, start } = final;
  if (target.node.text.length > LIMITS.textLength) {
    return { target: { node, shared }, reasons: [...reasons, "its text would be too long"], isKept };
  }
  if (now || rewind.owner === undefined) return { target, reasons, isKept };
  const asDeleted = patched(start, { choice: node.choice ?? null, chosenAt: node.chosenAt ?? null });
  return { target, reasons, isKept, via: { node: asDeleted, shared } };
}
