import { edgesOf, inputsOf } from "../../../../projections/canvas/graph.ts";
import { connect, obstaclesOn } from "../../../../projections/editing/commands.ts";
import { deleteEdge, deleteNode, edgeCreationOf } from "../../../../projections/editing/drafts.ts";
import { slidesIn } from "../../../../projections/render/deck/members.ts";
import { freeSpot } from "../../../../projections/values/geometry.ts";
import { type Draft, type Node, newId } from "../../../sdk/index.ts";
import { stepBack } from "../../state/undo.ts";
import type { Workspace } from "../../state/workspace.ts";
import type { OpenDeck } from "./use-open-deck.ts";

const CARD = { width: 400, height: 225 };

export const mayArrange = (workspace: Workspace, { deck }: OpenDeck): boolean =>
  deck.kind === "deck" && workspace.mayChange(deck, "edge.updated");

/** Numbers the edges in this order. A gap is kept for a new one. */
const renumbered = (parts: (OpenDeck["parts"][number] | undefined)[]): Draft[] =>
  parts.flatMap((part, order) =>
    part && part.edge.order !== order ? { type: "edge.updated", data: { id: part.edge.id, order } } : [],
  );

export function moveSlide(workspace: Workspace, { parts }: OpenDeck, from: number, to: number): void {
  if (to >= 0 && to < parts.length)
    void workspace.propose(renumbered(parts.toSpliced(from, 1).toSpliced(to, 0, ...parts.slice(from, from + 1))));
}

/** Adds a slide after the one on the stage: a copy of `original`, or else an empty one. */
export function addSlide(workspace: Workspace, { deck, parts, slides, index, show }: OpenDeck, original?: Node): void {
  const { canvas } = workspace.state;
  const id = newId();
  const order = Math.min(index + 1, parts.length);
  // A new version of a deck may hold its slides through the edges of the old one.
  const holder = [parts[0]?.edge.from, parts[0]?.edge.to].find((end) => canvas.nodes.get(end ?? "")?.kind === "deck");
  const { title, text } = original ?? { title: "New slide", text: "" };
  const layout = original ? original.params?.layout : "bullets";
  const spot = freeSpot(obstaclesOn(canvas), { ...(slides[index] ?? deck), ...CARD });
  const pictures = inputsOf(canvas, original?.id ?? "").filter(({ from }) => canvas.nodes.get(from)?.kind === "image");
  void workspace.propose([
    {
      type: "node.created",
      data: { id, kind: "slide", ...spot, ...CARD, title, text, params: layout ? { layout } : {} },
    },
    connect(newId(), holder ?? deck.id, id, "grouping", { order }),
    ...pictures.map(
      (edge): Draft => ({ type: "edge.created", data: { ...edgeCreationOf(edge), id: newId(), to: id } }),
    ),
    ...renumbered([...parts.slice(0, order), undefined, ...parts.slice(order)]),
  ]);
  show(id, { isNew: !original });
}

/** A slide that another deck holds too only leaves this one. */
export function deleteSlide(workspace: Workspace, { parts, slides, index, show }: OpenDeck): void {
  const { canvas } = workspace.state;
  const { edge, node } = parts[index] ?? {};
  if (!edge || !node) return;
  const isShared = edgesOf(canvas, node.id).some(
    ({ id, from }) => id !== edge.id && canvas.nodes.get(from)?.kind === "deck",
  );
  void workspace.propose([deleteEdge(edge.id), ...(isShared ? [] : [deleteNode(node.id)])]);
  show((slides[index + 1] ?? slides[index - 1])?.id);
}

/** Goes to the slide that changed, so that nothing is taken back out of sight. */
export async function takeBack(
  workspace: Workspace,
  { deck, slides, show }: OpenDeck,
  direction: "undo" | "redo",
): Promise<void> {
  await stepBack(workspace.project, direction);
  const isSame = (now: Node) =>
    slides.some(({ id, text, title }) => id === now.id && text === now.text && title === now.title);
  const changed = slidesIn(workspace.state.canvas, deck.id).filter(({ node }) => !isSame(node));
  if (changed.length === 1) show(changed[0]?.node.id);
}
