import type { Draft } from "../../../schema/events.ts";
import type { Node } from "../../../schema/node.ts";
import type { Canvas } from "../../canvas/canvas.ts";
import { inputsOf, versions } from "../../canvas/graph.ts";
import { markedAsEdited } from "../../canvas/stale.ts";
import { connect, type NewId } from "../../editing/commands.ts";
import { deleteEdge } from "../../editing/drafts.ts";
import { speechOf } from "./casting.ts";
import { entryFor, settingsOf } from "./cut.ts";
import type { ShotEdit } from "./edit.ts";
import { inputEdge, type LiveShot } from "./live-edit.ts";
import type { Trim } from "./timing.ts";

/**
 * The drafts for a person's edits of a film. What belongs to one shot is written on that shot's node where it has one,
 * so that two people can edit different shots, and each undo their own.
 */

type Fields = Record<string, unknown>;

const defined = (fields: Fields): Fields =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));

const setParams = ({ id, params }: Node, fields: Fields): Draft => ({
  type: "node.updated",
  data: { id, params: defined({ ...params, ...fields }) },
});

/** Changes how a clip or a cut is to be made. Its file was not made that way, so it becomes stale. */
export const remake = (node: Node, fields: Fields = {}): Draft =>
  setParams(node, { ...fields, made: markedAsEdited(node) });

/** The entries, with this one in place of those of any version of the shot. */
function withEntry(canvas: Canvas, entries: Fields | undefined, shot: string, entry: Fields, id = shot): Fields {
  const own = versions(canvas, shot).map((node) => node.id);
  const others = Object.entries(entries ?? {}).filter(([key]) => !own.includes(key));
  return { ...Object.fromEntries(others), ...(Object.keys(defined(entry)).length > 0 && { [id]: defined(entry) }) };
}

export function direct(canvas: Canvas, cut: Node, { item, shot, isClip }: LiveShot, change: ShotEdit): Draft[] {
  const { edits = {} } = settingsOf(cut);
  const inCut = entryFor(canvas, edits, item.id) ?? {};
  if ("motion" in change && isClip && (!shot || item.params?.motion)) return [remake(item, change)];
  const isOverridden = Object.keys(change).some((field) => field in inCut && field !== "motion");
  if (shot && !isOverridden) return [setParams(shot, change)];
  return [remake(cut, { edits: withEntry(canvas, edits, item.id, { ...inCut, ...change }) })];
}

export const trimShot = (canvas: Canvas, cut: Node, { item, trim }: LiveShot, change: Trim): Draft[] => [
  remake(cut, { trims: withEntry(canvas, settingsOf(cut).trims, item.id, { ...trim, ...change }) }),
];

/** A clip is made again at its new length. Anything else is trimmed to it. */
export function setLength(canvas: Canvas, cut: Node, live: LiveShot, length: number): Draft[] {
  const { item, shot, isClip, trim } = live;
  const seconds = (trim.start ?? 0) + length;
  if (!isClip) return trimShot(canvas, cut, live, { end: seconds });
  return [
    shot && item.params?.seconds === undefined ? setParams(shot, { seconds }) : remake(item, { seconds }),
    ...(trim.end === undefined ? [] : trimShot(canvas, cut, live, { end: undefined })),
  ];
}

/** Links a take, a voice or the music in place of the present one. Without `input`, only unlinks that. */
export function setInput(canvas: Canvas, output: Node, role: string, input: string | undefined, newId: NewId): Draft[] {
  const isMusic = (from: string, its?: string): boolean => its !== "part" && canvas.nodes.get(from)?.kind === "audio";
  const present = inputsOf(canvas, output.id).filter(
    (edge) => edge.relation === "dependency" && (role === "music" ? isMusic(edge.from, edge.role) : edge.role === role),
  );
  return [
    ...present.map(({ id }) => deleteEdge(id)),
    ...(input ? [connect(newId(), input, output.id, "dependency", { role })] : []),
    remake(output),
  ];
}

const shotEdges = (canvas: Canvas, cut: Node) =>
  inputsOf(canvas, cut.id).filter(
    ({ from, relation, role }) =>
      relation === "dependency" && role !== "part" && ["image", "video"].includes(canvas.nodes.get(from)?.kind ?? ""),
  );

/** Puts the shots in this order. A number is a present shot's index, and a string is the id of a node to add. */
export function arrange(canvas: Canvas, cut: Node, shots: (number | string)[], newId: NewId): Draft[] {
  const edges = shotEdges(canvas, cut);
  return [
    ...edges.filter((_, index) => !shots.includes(index)).map(({ id }) => deleteEdge(id)),
    ...shots.flatMap((shot, order): Draft[] => {
      if (typeof shot === "string") return [connect(newId(), shot, cut.id, "dependency", { role: "shots", order })];
      const edge = edges[shot];
      return edge && edge.order !== order ? [{ type: "edge.updated", data: { id: edge.id, order } }] : [];
    }),
    remake(cut),
  ];
}

/** A still that is cut in as it is hands its place, its length and its directions to the new picture. */
export function replaceTake(
  canvas: Canvas,
  cut: Node,
  live: LiveShot,
  index: number,
  take: string,
  newId: NewId,
): Draft[] {
  const { item, isClip, trim } = live;
  if (isClip) return setInput(canvas, item, "take", take, newId);
  const { trims, edits = {} } = settingsOf(cut);
  const order = shotEdges(canvas, cut).map((_, each) => (each === index ? take : each));
  return [
    ...arrange(canvas, cut, order, newId),
    remake(cut, {
      trims: withEntry(canvas, trims, item.id, trim, take),
      edits: withEntry(canvas, edits, item.id, entryFor(canvas, edits, item.id) ?? {}, take),
    }),
  ];
}

/** Gives a speaker another voice in every shot. */
export const recast = (shots: LiveShot[], speaker: string | undefined, voice: string | undefined): Draft[] =>
  shots.flatMap(({ shot, voice: recording }) =>
    shot && speechOf(shot).speaker?.toLowerCase() === speaker?.toLowerCase()
      ? [setParams(shot, { voice }), ...(recording?.params?.voice ? [remake(recording, { voice: undefined })] : [])]
      : [],
  );

/** A voice whose line has been deleted cannot be made again, and would go on saying the old words. */
export const unlinkEmptiedVoices = (canvas: Canvas, shots: LiveShot[]): Draft[] =>
  shots.flatMap(({ item, words, isVoiceOld }) => {
    const edge = inputEdge(canvas, item, "voice");
    return edge && isVoiceOld && !words.trim() ? [deleteEdge(edge.id)] : [];
  });
