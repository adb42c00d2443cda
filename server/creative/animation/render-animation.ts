import { createReadStream } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { brandFiles, brandPictures, readBrand } from "../../../projections/canvas/brand.ts";
import type { Canvas } from "../../../projections/canvas/canvas.ts";
import { downstream, inputsOf, nodesOf, versions } from "../../../projections/canvas/graph.ts";
import { nameOf } from "../../../projections/canvas/naming.ts";
import { FilmResolution, FilmShape, frameOf } from "../../../projections/render/film/edit.ts";
import { clipSeconds } from "../../../projections/render/film/timeline.ts";
import { FRAME_RATE, Seconds, secondsIn } from "../../../projections/render/film/timing.ts";
import { clip } from "../../../projections/values/excerpt.ts";
import type { Node } from "../../../schema/node.ts";
import { invalid, Refused } from "../../../schema/refusal.ts";
import type { ToolContext } from "../../agents/plugins/tool.ts";
import { placeFor } from "../../agents/tools/canvas/place.ts";
import { pathsOf } from "../../core/assets/paths.ts";
import { adviceOn } from "../../platform/programs.ts";
import { WarmBrowser } from "../browser/browser.ts";
import { inWorkFolder } from "../film/ffmpeg.ts";
import { BRAND_SLOT, FILM_CARD } from "../film/footage.ts";
import { textFrom, Written } from "../images/render.ts";
import { defineMaker, type MakerTool } from "../makers/define.ts";
import { rowOf } from "../makers/place-output.ts";
import { filesNamedIn } from "./page-files.ts";
import { type AnimationJob, recordAnimation } from "./record.ts";

/** What a name may mean: a file that the replaced version showed, or else the newest. Never what is made of it. */
function candidatesFor(canvas: Canvas, replaced?: Node): Node[] {
  const own = replaced ? versions(canvas, replaced.id).map(({ id }) => id) : [];
  const barred = new Set(own.flatMap((id) => [id, ...downstream(canvas, id, ["dependency"])]));
  const shown = replaced ? inputsOf(canvas, replaced.id).map(({ from }) => from) : [];
  return [...nodesOf(canvas, shown), ...[...canvas.nodes.values()].reverse()].filter(({ id }) => !barred.has(id));
}

const maker = defineMaker({
  name: "render_animation",
  description:
    "Render HTML, SVG, CSS and script animation to a video take, frame by frame. The page is 1280 × 720 (portrait 720 × 1280, square 720 × 720) and has no network: name the project's files by node id or file name. See the skill animating.",
  family: "generation",
  kind: "video",
  lacks: ({ env }) => adviceOn(["ffmpeg", "ffprobe", "Chromium"], env),
  slots: {
    source: { kinds: ["text", "page"], about: "A node that holds the markup" },
    shot: { kinds: ["text"], about: "The shot that this is a take of" },
    pictures: { kinds: ["image"], about: "Only those whose names a script puts together", most: 100 },
    brand: BRAND_SLOT,
  },
  settings: z.object({
    markup: Written.optional().describe("It is put on the canvas as the source"),
    seconds: Seconds.optional().describe("Without it: the shot's"),
    shape: FilmShape,
    resolution: FilmResolution.default("720p"),
  }),
  prepare({ markup: written, seconds, shape, resolution }, inputs, { canvas }) {
    const [shot, source, brandNode] = [inputs.one("shot"), inputs.one("source"), inputs.one("brand")];
    const markup = textFrom(inputs, written, "markup");
    const named = filesNamedIn(canvas, markup, inputs.list("pictures"), candidatesFor(canvas, inputs.replaced));
    const brand = brandNode && readBrand(canvas, brandNode).brand;
    const page = frameOf(shape);
    const job: AnimationJob = {
      markup,
      frames: Math.round(FRAME_RATE * clipSeconds({ seconds: seconds ?? secondsIn(shot), words: shot?.text ?? "" })),
      page,
      scale: frameOf(shape, resolution).width / page.width,
      files: [
        ...brandPictures(brand).map(({ hash, names }) => ({ hash, names, type: canvas.assets.get(hash)?.type ?? "" })),
        ...named.map(({ node, ...file }) => file),
      ],
      brand,
    };
    const reads = new Set(named.map(({ node }) => node));
    return {
      title: shot ? nameOf(shot) : source?.title.replace(/ \(source\)$/, "") || "Animation",
      job: { ...job, resolution },
      reads: [...reads].filter((read) => !inputs.all.some(({ node }) => node === read)),
      size: FILM_CARD,
    };
  },
  make: ({ resolution, ...job }, { files, settings, signal, saveAsset, progress, service }) =>
    inWorkFolder({ env: settings.env, signal }, async (workFolder) => {
      const paths = await pathsOf(files, [...job.files, ...brandFiles(job.brand).map((hash) => ({ hash }))]);
      const report = (frame: number): void => {
        if (frame % (FRAME_RATE / 2) === 0) progress(`Rendering frame ${frame + 1} of ${job.frames}`);
      };
      await recordAnimation(job, "take.mp4", { browser: service(WarmBrowser), paths, progress: report }, workFolder);
      const detail = "An animation is silent. Give its sound to make_clip as the voice, or to cut_film.";
      return {
        asset: await saveAsset(createReadStream(join(workFolder.folder, "take.mp4")), "animation.mp4"),
        facts: { duration: job.frames / FRAME_RATE, madeIn: resolution },
        warnings: /<audio\b|\bnew Audio|\bspeechSynthesis\b/.test(job.markup) ? [{ code: "dropped", detail }] : [],
      };
    }),
});

const Given = z.object({
  markup: z.string().optional(),
  source: z.string().optional(),
  shot: z.string().optional(),
  title: z.string().optional(),
  replaces: z.string().optional(),
});

/** The note that holds the markup: the replaced version's if that is the same, or else a new one. */
async function sourceFor(markup: string, given: z.infer<typeof Given>, context: ToolContext): Promise<string> {
  const { canvas, run } = context;
  const earlier = inputsOf(canvas, given.replaces ?? "").find(({ role }) => role === "source")?.from ?? "";
  if (canvas.nodes.get(earlier)?.text === markup) return earlier;
  const id = context.id("source");
  const subject = canvas.nodes.get(given.replaces ?? given.shot ?? "");
  const beside = subject ? rowOf(canvas, subject) : [];
  const title = `${clip(given.title ?? (subject ? nameOf(subject) : "Animation"), 120)} (source)`;
  await context.commit("source", (now) => [
    {
      type: "node.created",
      data: { id, kind: "text", ...placeFor(now, run, FILM_CARD, beside), ...FILM_CARD, title, text: markup },
    },
  ]);
  return id;
}

/** Markup is put on the canvas before it is rendered, so that people can edit it, also when it fails. */
export const renderAnimation: MakerTool = {
  ...maker,
  async run(call, context) {
    const { markup, ...given } = Given.parse(call);
    if (!markup?.trim()) return maker.run(call, context);
    if (given.source) throw new Refused(invalid("Give markup or a source, and not both."));
    // A call that is refused must leave no note behind.
    maker.check(call, context);
    const source = await sourceFor(markup, given, context);
    const { markup: _markup, ...rest } = call;
    const result = await maker.run(
      { ...rest, source },
      Object.assign(Object.create(context), { readAt: context.canvas.seq }),
    );
    return { ...result, result: result.result && { ...result.result, source } };
  },
};
