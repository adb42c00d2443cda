import { brandFiles, readBrand } from "../../../projections/canvas/brand.ts";
import type { Canvas } from "../../../projections/canvas/canvas.ts";
import { assetOf, chosenFor } from "../../../projections/canvas/parts.ts";
import { editedShot } from "../../../projections/render/film/cut.ts";
import type { FilmSettings } from "../../../projections/render/film/edit.ts";
import { cornerLogo } from "../../../projections/render/film/logo.ts";
import {
  type EditedShot,
  type FilmTimeline,
  rangeOf,
  type Span,
  type TimedSound,
  timelineOf,
} from "../../../projections/render/film/timeline.ts";
import { LONGEST_SHOT_SECONDS } from "../../../projections/render/film/timing.ts";
import type { Brand } from "../../../schema/brand.ts";
import type { Node, NodeKind } from "../../../schema/node.ts";
import { invalid, Refused, tooLarge } from "../../../schema/refusal.ts";
import type { Warning } from "../../../schema/warning.ts";
import type { StoredFiles } from "../../agents/plugins/extensions.ts";
import { type Paths, pathsOf } from "../../core/assets/paths.ts";
import { runInWorker } from "../../platform/workers/pool.ts";
import type { Source } from "../makers/slots.ts";
import type { MediaFile, WorkFolder } from "./ffmpeg.ts";
import { type Footage, lengthOf, onDisk, openFootage, type ShotSource, shotSourceOf } from "./footage.ts";
import jobs from "./jobs.ts";
import { probe } from "./probe.ts";

/** Gathers what a film is made of from the canvas, and then opens it, for the cut and for the exports of its edit. */

const MOST_SOUNDS = 100;

/** Plain data. */
export interface FilmMaterial {
  shots: (EditedShot & { file: ShotSource })[];
  settings: FilmSettings;
  music?: Source;
  brand?: Brand;
  /** The files of sounds and overlaid pictures, by the name that the edit gives them. */
  sounds: [string, Source][];
  pictures: [string, Source][];
}

export function gatherFilm(
  canvas: Canvas,
  parts: { shots: Node[]; music?: Node; brand?: Node },
  settings: FilmSettings,
): { material: FilmMaterial; reads: Node[] } {
  const shots = parts.shots.map((node) => ({
    ...editedShot(canvas, node, settings),
    file: shotSourceOf(canvas, node),
  }));
  const overlays = [...shots, settings].flatMap((each) => each.overlays ?? []);
  const sounds = [...shots, settings].flatMap((each) => each.sounds ?? []);
  if (sounds.length > MOST_SOUNDS)
    throw new Refused(tooLarge(`A film has at most ${MOST_SOUNDS} sounds, and this has ${sounds.length}.`));
  const brand = parts.brand && readBrand(canvas, parts.brand).brand;
  const reads = new Set<Node>();
  const filesOf = (ids: string[], kind: NodeKind): [string, Source][] =>
    [...new Set(ids)].flatMap((id) => {
      const named = canvas.nodes.get(id);
      const node = named && chosenFor(canvas, named);
      if (node?.kind !== kind || !assetOf(canvas, node)) return [];
      reads.add(node);
      return [[id, shotSourceOf(canvas, node)]];
    });
  const logo: [string, Source][] = brand?.logo ? [["logo", { hash: brand.logo.hash, name: "Logo" }]] : [];
  const material = {
    shots,
    settings,
    brand,
    music: parts.music && shotSourceOf(canvas, parts.music),
    sounds: filesOf(
      sounds.map(({ node }) => node),
      "audio",
    ),
    pictures: [
      ...logo,
      ...filesOf(
        overlays.flatMap(({ picture }) => picture ?? []),
        "image",
      ),
    ],
  };
  return { material, reads: [...reads] };
}

export type OpenShot = FilmMaterial["shots"][number] & { footage: Footage };
export type AudioFile = MediaFile & { seconds: number };

export interface OpenFilm {
  timeline: FilmTimeline<OpenShot>;
  settings: FilmSettings;
  music?: AudioFile;
  sounds: (TimedSound & { file: AudioFile })[];
  /** Each is a PNG of the frame's size. */
  overlays: (Span & { name: string; bytes: Uint8Array; isSteady?: boolean })[];
  /** The brand with the paths of its files. */
  branding?: { brand: Brand; paths: Paths };
  warnings: Warning[];
}

/** Lays the film out by the lengths that its files really have. */
export async function measureFilm(
  { shots, settings }: FilmMaterial,
  files: StoredFiles,
  workFolder: WorkFolder,
): Promise<FilmTimeline<OpenShot>> {
  const opened: OpenShot[] = [];
  for (const shot of shots) {
    const footage = await openFootage(shot.file, files, workFolder);
    const measured = { ...shot, footage, length: lengthOf(footage) };
    const { from, to } = rangeOf(measured);
    if (from >= to)
      throw new Refused(invalid(`"${shot.name}" is trimmed to nothing: it starts at ${from} s and ends at ${to} s.`));
    if (to - from > LONGEST_SHOT_SECONDS)
      throw new Refused(tooLarge(`A shot lasts at most ${LONGEST_SHOT_SECONDS} seconds. Trim "${shot.name}".`));
    opened.push(measured);
  }
  return timelineOf({ shots: opened, settings });
}

/** A sound or an overlay that cannot be used is left out with a warning. A shot or the music fails the film. */
export async function openFilm(material: FilmMaterial, files: StoredFiles, workFolder: WorkFolder): Promise<OpenFilm> {
  const { settings, brand } = material;
  const openAudio = async (source: Source): Promise<AudioFile> => {
    const file = await onDisk(files, source);
    return { ...file, seconds: (await probe(file, "audio", workFolder)).seconds };
  };
  const music = material.music && (await openAudio(material.music));
  const timeline = await measureFilm(material, files, workFolder);
  const warnings = timeline.late.map(({ shot, item }): Warning => {
    const what = "node" in item ? `sound "${item.node}"` : `overlay "${item.text ?? item.picture}"`;
    const end = shot ? `"${shot.name}"` : "the film";
    return { code: "dropped", detail: `The ${what} is left out: it begins at ${item.at} s, after ${end} has ended.` };
  });
  const leaveOut = (what: string) => (error: unknown) => {
    if (!(error instanceof Refused)) throw error;
    warnings.push({ code: "failed", detail: `${what} is left out. ${error.detail}` });
  };
  const named = (all: [string, Source][], id: string, kind: string): Source | undefined => {
    const source = all.find(([name]) => name === id)?.[1];
    if (!source)
      warnings.push({ code: "missing-file", detail: `The project has no ${kind} "${id}", so it is left out.` });
    return source;
  };

  const sounds: OpenFilm["sounds"] = [];
  for (const sound of timeline.sounds) {
    const source = named(material.sounds, sound.node, "sound");
    const file = source && (await openAudio(source).catch(leaveOut("A sound")));
    if (file)
      sounds.push({ ...sound, file, to: sound.loops ? sound.to : Math.min(sound.to, sound.from + file.seconds) });
  }
  const overlays: OpenFilm["overlays"] = [];
  const paths = await pathsOf(
    files,
    brandFiles(brand).map((hash) => ({ hash })),
  );
  const corner = cornerLogo(timeline, brand);
  for (const overlay of [...timeline.overlays, ...corner]) {
    const source = overlay.picture ? named(material.pictures, overlay.picture, "picture") : undefined;
    if (overlay.picture && !source) continue;
    const look = { frame: timeline.frame, brand, paths, picture: source && (await onDisk(files, source)) };
    const drawing = runInWorker(jobs, "drawOverlay", [overlay, look], workFolder.signal);
    const bytes = await drawing.catch(leaveOut("An overlay"));
    const { from, to, text = source?.name ?? "" } = overlay;
    if (bytes) overlays.push({ from, to, name: text, bytes, isSteady: corner.includes(overlay) });
  }
  return { timeline, settings, music, sounds, overlays, warnings, branding: brand && { brand, paths } };
}
