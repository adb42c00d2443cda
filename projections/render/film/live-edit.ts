import * as z from "zod";
import type { Node } from "../../../schema/node.ts";
import type { Canvas } from "../../canvas/canvas.ts";
import { inputsOf } from "../../canvas/graph.ts";
import { nameOf } from "../../canvas/naming.ts";
import { chosenFor } from "../../canvas/parts.ts";
import { madeBy } from "../../canvas/rebuild.ts";
import { editedShot, entryFor, settingsOf, shotParamsOf, shotsIn } from "./cut.ts";
import { type FilmSettings, Motion } from "./edit.ts";
import { clipSeconds, type Edit, type EditedShot } from "./timeline.ts";
import { secondsIn } from "./timing.ts";

/** The film that rendering would make now. Each clip is read from its shot, take and voice, which may be ahead of it. */

export interface LiveShot extends EditedShot {
  /** The cut's input: a clip, or a still or a video that is cut in as it is. */
  item: Node;
  isClip: boolean;
  /** The node that a clip takes its words and directions from. */
  shot?: Node;
  /** What is seen. A clip without one shows a title card. */
  take?: Node;
  voice?: Node;
  /** Its line has changed since its voice was made. */
  isVoiceOld: boolean;
  isStale: boolean;
}

interface Known {
  stale: ReadonlyMap<string, unknown>;
  /** The length of a video or a sound. */
  lengthOf(node: Node): number | undefined;
}

export const inputEdge = (canvas: Canvas, output: Node, role: string) =>
  inputsOf(canvas, output.id).find((edge) => edge.relation === "dependency" && edge.role === role);

function liveShot(canvas: Canvas, linked: Node, settings: FilmSettings, { stale, lengthOf }: Known): LiveShot {
  const item = chosenFor(canvas, linked);
  const made = editedShot(canvas, item, settings);
  const base = { ...made, item, isStale: stale.has(item.id) || item !== linked, isVoiceOld: false };
  if (madeBy(item)?.tool !== "make_clip")
    return { ...base, isClip: false, take: item, length: made.isStill ? undefined : lengthOf(item) };

  const [shot, take, voice] = ["shot", "take", "voice"].map((role) => {
    const input = canvas.nodes.get(inputEdge(canvas, item, role)?.from ?? "");
    return input && chosenFor(canvas, input);
  });
  const { seconds: stated, motion, ...directions } = shotParamsOf(shot);
  const words = (shot ?? take ?? item).text;
  const isVoiceOld = voice !== undefined && stale.has(voice.id) && words !== item.text;
  const spoken = voice && !isVoiceOld ? (lengthOf(voice) ?? made.spoken) : undefined;
  const length = clipSeconds({
    seconds: secondsIn(item) ?? stated,
    length: take?.kind === "video" ? lengthOf(take) : undefined,
    spoken,
    words,
    fitsVoice: z.boolean().safeParse(item.params?.fitsVoice).data,
  });
  const { node, resolution, trim, isStale } = base;
  return {
    ...directions,
    ...entryFor(canvas, settings.edits ?? {}, item.id),
    ...{ node, resolution, trim, isStale, item, shot, take, voice, isVoiceOld, words, spoken },
    name: nameOf(shot ?? item),
    isClip: true,
    isStill: take?.kind !== "video",
    motion: Motion.safeParse(item.params?.motion).data ?? motion,
    length: isStale ? length : (made.length ?? length),
  };
}

export function liveEditOf(canvas: Canvas, cut: Node, known: Known): Edit<LiveShot> {
  const settings = settingsOf(cut);
  return { settings, shots: shotsIn(canvas, cut).map(({ node }) => liveShot(canvas, node, settings, known)) };
}
