import type { Node } from "../../../schema/node.ts";
import type { Canvas } from "../../canvas/canvas.ts";
import { inputsOf, nodesOf, upstream, versions } from "../../canvas/graph.ts";
import { madeBy } from "../../canvas/rebuild.ts";
import { secondsIn, type Trim, Trims, voiceOverrun } from "./timing.ts";

export const isCut = (node: Node): boolean => madeBy(node)?.tool === "cut_film";

/** A trim stays with its shot when the shot gets a new version. */
export const trimFor = (canvas: Canvas, trims: Record<string, Trim>, shot: string): Trim =>
  [shot, ...versions(canvas, shot).map(({ id }) => id)]
    .map((id) => (Object.hasOwn(trims, id) ? trims[id] : undefined))
    .find(Boolean) ?? {};

export function shotsIn(canvas: Canvas, cut: Node): { node: Node; trim: Trim }[] {
  const trims = Trims.safeParse(cut.params?.trims).data ?? {};
  const linked = inputsOf(canvas, cut.id).filter(({ relation }) => relation === "dependency");
  return nodesOf(
    canvas,
    linked.map(({ from }) => from),
  )
    .filter(({ kind }) => kind === "video" || kind === "image")
    .map((node) => ({ node, trim: trimFor(canvas, trims, node.id) }));
}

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
