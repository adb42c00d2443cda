import * as z from "zod";
import type { Node } from "../../../schema/node.ts";
import type { Canvas } from "../../canvas/canvas.ts";
import { inputsOf, nodesOf, upstream, versions } from "../../canvas/graph.ts";
import { nameOf } from "../../canvas/naming.ts";
import { madeBy } from "../../canvas/rebuild.ts";
import { validFields } from "../../values/valid-fields.ts";
import { FilmResolution, FilmSettings, ShotEdit, ShotParams, UNSTATED_SETTINGS } from "./edit.ts";
import type { EditedShot } from "./timeline.ts";
import { secondsIn, type Trim, voiceOverrun } from "./timing.ts";

export const isCut = (node: Node): boolean => madeBy(node)?.tool === "cut_film";

/** What a cut says of a shot, such as its trim, stays with the shot when it gets a new version. */
export const entryFor = <Entry>(canvas: Canvas, entries: Record<string, Entry>, shot: string): Entry | undefined =>
  [shot, ...versions(canvas, shot).map(({ id }) => id)]
    .map((id) => (Object.hasOwn(entries, id) ? entries[id] : undefined))
    .find(Boolean);

/** The fields of `params` that the schema knows and that are valid. The others are ignored. */
function readFields(schema: z.ZodObject, params: Node["params"] = {}): object {
  const entries = Object.entries(params).filter(
    ([name, value]) => Object.hasOwn(schema.shape, name) && z.safeParse(schema.shape[name] ?? z.never(), value).success,
  );
  return Object.fromEntries(entries);
}

export const shotParamsOf = (shot: Node | undefined): ShotParams =>
  ShotParams.parse(readFields(ShotParams, shot?.params));

/** Why `shotParamsOf` ignores a field that it knows. */
export function shotParamProblems(shot: Node | undefined): string[] {
  const known = Object.entries(shot?.params ?? {}).filter(([name]) => Object.hasOwn(ShotEdit.shape, name));
  return validFields(ShotEdit, Object.fromEntries(known), "shot").problems;
}

export const settingsOf = (cut: Node): FilmSettings =>
  FilmSettings.parse({ ...UNSTATED_SETTINGS, ...readFields(FilmSettings, cut.params) });

/** The inputs of a cut, without those that it only names, such as sound effects. */
const linkedTo = (canvas: Canvas, cut: Node): Node[] =>
  inputsOf(canvas, cut.id).flatMap(
    ({ from, relation, role }) => (relation === "dependency" && role !== "part" && canvas.nodes.get(from)) || [],
  );

export const musicOf = (canvas: Canvas, cut: Node): Node | undefined =>
  linkedTo(canvas, cut).findLast(({ kind }) => kind === "audio");

export function shotsIn(canvas: Canvas, cut: Node): { node: Node; trim: Trim }[] {
  const { trims = {} } = settingsOf(cut);
  return linkedTo(canvas, cut)
    .filter(({ kind }) => kind === "video" || kind === "image")
    .map((node) => ({ node, trim: entryFor(canvas, trims, node.id) ?? {} }));
}

/** The resolution that a clip or an animation was made in. */
export const resolutionOf = (node: Node): FilmResolution | undefined =>
  FilmResolution.safeParse(node.params?.madeIn).data;

/** A clip or a still with what its shot and the cut say of it. */
export const editedShot = (canvas: Canvas, node: Node, { trims = {}, edits = {} }: FilmSettings): EditedShot => ({
  ...ShotEdit.safeParse(node.params?.edit).data,
  ...entryFor(canvas, edits, node.id),
  node: node.id,
  name: nameOf(node),
  isStill: node.kind === "image",
  words: node.text,
  length: node.kind === "video" ? secondsIn(node, "duration") : undefined,
  spoken: secondsIn(node, "spoken"),
  resolution: resolutionOf(node),
  trim: entryFor(canvas, trims, node.id) ?? {},
});

/** For a cut or a single clip, each shot whose voice does not fit. */
export function voiceProblems(canvas: Canvas, film: Node): { node: string; problem: string }[] {
  return (isCut(film) ? shotsIn(canvas, film) : [{ node: film, trim: {} as Trim }]).flatMap(({ node, trim }) => {
    const problem = voiceOverrun(
      secondsIn(node, "spoken"),
      Math.min(secondsIn(node, "duration") ?? Infinity, trim.end ?? Infinity),
    );
    return problem ? [{ node: node.id, problem }] : [];
  });
}

/** The pictures that were given to a shot as character references. */
export function characterSheets(canvas: Canvas, id: string): Node[] {
  const edges = [id, ...upstream(canvas, id, ["dependency"])].flatMap((each) => inputsOf(canvas, each));
  return nodesOf(canvas, new Set(edges.filter(({ role = "" }) => /character/i.test(role)).map(({ from }) => from)));
}
