import type { Relation } from "../../schema/edge.ts";
import type { DataOf, Draft } from "../../schema/events.ts";
import { ADMINISTRATOR } from "../../schema/member.ts";
import type { Node } from "../../schema/node.ts";
import { type Canvas, overlayOn } from "../canvas/canvas.ts";
import { downstream, edgesOf, inputsOf, nodesOf, upstream, versions } from "../canvas/graph.ts";
import { memberOf } from "../canvas/members.ts";
import { applyAllowed } from "../rules/decide.ts";
import { checkGrant } from "../rules/grants.ts";
import { type Box, boundsOf, freeSpot, groupFinder, type Point, padded } from "../values/geometry.ts";
import { copyOf, deleteEdge, edgeCreationOf } from "./drafts.ts";

/** The drafts for what a person or an agent means by one gesture. The caller supplies ids, so these stay pure. */
export type NewId = () => string;

const GROUP_MARGIN = 48;

export const connect = (
  id: string,
  from: string,
  to: string,
  relation: Relation,
  place?: { role?: string; order?: number },
): Draft => ({
  type: "edge.created",
  data: { id, from, to, relation, ...place },
});

/** The nodes, and whatever the groups among them hold. */
export function withMembers(canvas: Canvas, ids: Iterable<string>): Node[] {
  const all = nodesOf(canvas, ids).flatMap(({ id, kind }) => [
    id,
    ...(kind === "group" ? downstream(canvas, id, ["grouping"]) : []),
  ]);
  return nodesOf(canvas, new Set(all));
}

/** The nodes that no group among them holds. */
export function outermost(canvas: Canvas, ids: Iterable<string>): Node[] {
  const nodes = nodesOf(canvas, new Set(ids));
  const held = new Set(nodes.flatMap(({ id }) => withMembers(canvas, [id]).slice(1)));
  return nodes.filter((node) => !held.has(node));
}

/** Puts nodes in these places. A group takes its members along, and whatever is locked stays. */
export function move(canvas: Canvas, places: Iterable<[string, Point]>): Draft[] {
  const moves = new Map<string, Draft>();
  for (const [id, place] of places) {
    const [node, ...members] = withMembers(canvas, [id]);
    if (!node || node.lockedBy) continue;
    const [dx, dy] = [Math.round(place.x) - node.x, Math.round(place.y) - node.y];
    if (dx === 0 && dy === 0) continue;
    for (const { id, x, y, lockedBy } of [node, ...members]) {
      if (!lockedBy) moves.set(id, { type: "node.moved", data: { id, x: x + dx, y: y + dy } });
    }
  }
  return [...moves.values()];
}

const membershipsOf = (canvas: Canvas, id: string) =>
  edgesOf(canvas, id).filter(
    ({ from, to, relation }) => to === id && relation === "grouping" && canvas.nodes.get(from)?.kind === "group",
  );

/** Whether the actor's grant covers a draft. A gesture leaves out side effects that would get all of it refused. */
export function isPermitted(canvas: Canvas, actor: string, draft: Draft): boolean {
  const member = memberOf(canvas, actor);
  return member !== undefined && checkGrant(canvas, member, draft) === undefined;
}

/** The other nodes that a new frame around `chosen` would be the smallest group of, and that the actor may regroup. */
function alsoEnclosed(canvas: Canvas, chosen: Node[], frame: Box & { id: string }, actor: string): Node[] {
  const groupOf = groupFinder([...canvas.nodes.values(), { ...frame, kind: "group" }]);
  const parents = new Set(chosen.flatMap(({ id }) => upstream(canvas, id, ["grouping"])));
  const mayJoin = (id: string): boolean =>
    [connect(id, frame.id, id, "grouping"), ...membershipsOf(canvas, id).map((edge) => deleteEdge(edge.id))].every(
      (draft) => isPermitted(canvas, actor, draft),
    );
  return [...canvas.nodes.values()].filter(
    (node) => groupOf(node) === frame.id && !parents.has(node.id) && mayJoin(node.id),
  );
}

/**
 * A new group around the nodes, which also takes in any other node that its frame encloses. It takes their place in the
 * group that held them all, if there is one.
 */
export function group(
  canvas: Canvas,
  ids: Iterable<string>,
  frame: { id: string; title: string },
  newId: NewId,
  actor = ADMINISTRATOR.actor,
): Draft[] {
  const chosen = outermost(canvas, ids);
  const box = padded(boundsOf(chosen), GROUP_MARGIN);
  const enclosed = alsoEnclosed(canvas, chosen, { ...box, id: frame.id }, actor);
  const members = outermost(
    canvas,
    [...chosen, ...enclosed].map(({ id }) => id),
  );
  const former = members.flatMap(({ id }) => membershipsOf(canvas, id));
  const [parent, other] = new Set(former.map(({ from }) => from));
  const nested = parent !== undefined && other === undefined && former.length === members.length;
  return [
    { type: "node.created", data: { ...frame, kind: "group", ...box } },
    ...former.map(({ id }) => deleteEdge(id)),
    ...members.map(({ id }) => connect(newId(), frame.id, id, "grouping")),
    ...(nested ? [connect(newId(), parent, frame.id, "grouping")] : []),
  ];
}

/**
 * Makes each of these nodes a member of the smallest group that it now lies in, and of no other. A group that has
 * come to lie inside its own member does not join it.
 */
export function regroup(canvas: Canvas, ids: Iterable<string>, newId: NewId): Draft[] {
  const nodes = nodesOf(canvas, new Set(ids));
  const groups = [...canvas.nodes.values()].filter(({ kind }) => kind === "group");
  const groupOf = groupFinder(groups);
  const changes = nodes.map((node) => ({ id: node.id, parent: groupOf(node), former: membershipsOf(canvas, node.id) }));
  const drafts = [
    ...changes.flatMap(({ parent, former }) =>
      former.filter(({ from }) => from !== parent).map(({ id }) => deleteEdge(id)),
    ),
    ...changes.flatMap(({ id, parent, former }) =>
      parent === undefined || former.some(({ from }) => from === parent)
        ? []
        : connect(newId(), parent, id, "grouping"),
    ),
  ];
  return applyAllowed(overlayOn(canvas), drafts, "");
}

/** What a new node must not be put on. It may lie in a group. */
export const obstaclesOn = ({ nodes }: Canvas): Box[] => [...nodes.values()].filter(({ kind }) => kind !== "group");

/** A new version of a node, below it, with the same inputs. `fields` names it and says what differs. */
export function branch(
  canvas: Canvas,
  source: Node,
  fields: { id: string } & Partial<DataOf<"node.created">>,
  newId: NewId,
): Draft[] {
  const { making: _making, ...content } = copyOf(source);
  const inputs = inputsOf(canvas, source.id).filter(({ relation }) => relation !== "lineage");
  return [
    { type: "node.created", data: { ...content, ...freeSpot(obstaclesOn(canvas), source), ...fields } },
    connect(newId(), source.id, fields.id, "lineage"),
    ...inputs.map(
      (edge): Draft => ({ type: "edge.created", data: { ...edgeCreationOf(edge), id: newId(), to: fields.id } }),
    ),
  ];
}

/** Selects one candidate. The one that was selected before is no longer, but is not thereby rejected. */
export function select(canvas: Canvas, id: string): Draft[] {
  const former = versions(canvas, id).filter((node) => node.choice === "selected" && node.id !== id);
  return [
    ...former.map(({ id }): Draft => ({ type: "node.chosen", data: { id, choice: null } })),
    { type: "node.chosen", data: { id, choice: "selected" } },
  ];
}
