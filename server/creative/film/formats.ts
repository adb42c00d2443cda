import { openAsBlob } from "node:fs";
import { brandOf } from "../../../projections/canvas/brand.ts";
import type { Canvas } from "../../../projections/canvas/canvas.ts";
import { nameOf } from "../../../projections/canvas/naming.ts";
import { assetOf } from "../../../projections/canvas/parts.ts";
import { staleNodes } from "../../../projections/canvas/stale.ts";
import { isCut, musicOf, settingsOf, shotsIn } from "../../../projections/render/film/cut.ts";
import { FilmSettings, UNSTATED_SETTINGS } from "../../../projections/render/film/edit.ts";
import { srtOf } from "../../../projections/render/film/subtitles.ts";
import type { Node } from "../../../schema/node.ts";
import { conflict, invalid, Refused } from "../../../schema/refusal.ts";
import type { ExportContext } from "../../agents/plugins/extensions.ts";
import { defineFormat } from "../../agents/plugins/plugin.ts";
import { pathsOf } from "../../core/assets/paths.ts";
import { inWorkFolder, type WorkFolder } from "./ffmpeg.ts";
import { lacksFfmpeg } from "./footage.ts";
import { gatherFilm, measureFilm, openFilm } from "./material.ts";
import { otioOf, otioWarnings } from "./otio.ts";
import { bundleOf } from "./otio-bundle.ts";

export const mp4 = defineFormat({
  name: "mp4",
  title: "MP4",
  extension: "mp4",
  type: "video/mp4",
  kinds: ["video"],
  isWhole: (_canvas, node) => isCut(node),
  gather(canvas, node) {
    const asset = assetOf(canvas, node);
    if (!asset)
      throw new Refused(
        conflict(`"${nameOf(node)}" has no film yet: it is ${node.status}. ${node.error ?? ""}`.trim()),
      );
    if (asset.type !== "video/mp4")
      throw new Refused(invalid(`"${nameOf(node)}" is ${asset.type}. The tool cut_film makes an MP4 of it.`));
    return { source: { hash: asset.hash, title: nameOf(node), isStale: staleNodes(canvas).has(node.id) } };
  },
  async write({ hash, title, isStale }, { files, warn }) {
    const detail = `"${title}" is stale: this MP4 lacks the changes made since it was rendered. Rebuild it.`;
    if (isStale) warn({ code: "check", detail });
    return openAsBlob(await files.pathOf(hash));
  },
});

/** The edit as it is now. Any other video is a film of one shot. */
function gatherEdit(canvas: Canvas, node: Node) {
  const parts = isCut(node)
    ? { shots: shotsIn(canvas, node).map((shot) => shot.node), music: musicOf(canvas, node) }
    : { shots: [node] };
  const settings = isCut(node) ? settingsOf(node) : FilmSettings.parse(UNSTATED_SETTINGS);
  const { material } = gatherFilm(canvas, { ...parts, brand: brandOf(canvas, node)?.node }, settings);
  return { source: { title: nameOf(node), material, isStale: staleNodes(canvas).has(node.id) } };
}

function withEdit<Result>(
  { title, isStale }: ReturnType<typeof gatherEdit>["source"],
  { settings, signal, warn }: ExportContext,
  work: (workFolder: WorkFolder) => Promise<Result>,
): Promise<Result> {
  const advice = lacksFfmpeg(settings);
  if (advice) throw new Refused(invalid(`This export measures the shots with ffmpeg. ${advice}`));
  if (isStale) warn({ code: "check", detail: `"${title}" is stale, so this file may not match its MP4. Rebuild it.` });
  return inWorkFolder({ env: settings.env, signal }, work);
}

export const srt = defineFormat({
  name: "srt",
  title: "Subtitles (SRT)",
  extension: "srt",
  type: "application/x-subrip",
  kinds: ["video"],
  isWhole: mp4.isWhole,
  gather: gatherEdit,
  write: (edit, context) =>
    withEdit(edit, context, async (workFolder) => {
      const { cues } = await measureFilm(edit.material, context.files, workFolder);
      if (cues.length === 0) throw new Refused(invalid(`"${edit.title}" has no subtitles: its shots have no text.`));
      return srtOf(cues);
    }),
});

export const otio = defineFormat({
  name: "otio",
  title: "OpenTimelineIO with media",
  extension: "otioz",
  type: "application/zip",
  kinds: ["video"],
  isWhole: mp4.isWhole,
  gather: gatherEdit,
  write: (edit, context) =>
    withEdit(edit, context, async (workFolder) => {
      const film = await openFilm(edit.material, context.files, workFolder);
      const stored = await pathsOf(
        context.files,
        edit.material.shots.map(({ file }) => file),
      );
      for (const warning of [...film.warnings, ...otioWarnings(film)]) context.warn(warning);
      return bundleOf((add) => otioOf(edit.title, film, stored, add), srtOf(film.timeline.cues));
    }),
});
