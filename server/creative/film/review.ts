import { nameOf } from "../../../projections/canvas/naming.ts";
import { assetOf } from "../../../projections/canvas/parts.ts";
import { voiceProblems } from "../../../projections/render/film/cut.ts";
import type { NodeCheck, Previewer } from "../../agents/plugins/extensions.ts";
import { contactSheet } from "../images/contact-sheet.ts";
import { inWorkFolder } from "./ffmpeg.ts";
import { lacksFfmpeg } from "./footage.ts";
import { SAMPLE, sampleFrames } from "./frames.ts";

export const voicesFit: NodeCheck = {
  name: "voices-fit",
  kinds: ["video"],
  run: (node, { canvas }) => voiceProblems(canvas, node),
};

export const framePreviews: Previewer = {
  name: "frames",
  kinds: ["video"],
  async run(node, { canvas, files, settings, signal }) {
    const asset = assetOf(canvas, node);
    if (!asset || lacksFfmpeg(settings)) return [];
    const video = { path: await files.pathOf(asset.hash), name: nameOf(node) };
    const frames = await inWorkFolder({ env: settings.env, signal }, (workFolder) =>
      sampleFrames(video, 9, workFolder),
    );
    const caption = "Nine frames at even intervals, in rows from the top left.";
    return [{ bytes: await contactSheet(frames, SAMPLE, 3), caption }];
  },
};
