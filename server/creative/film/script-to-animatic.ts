import * as z from "zod";
import { FilmShape } from "../../../projections/render/film/edit.ts";
import { counted } from "../../../projections/values/excerpt.ts";
import { defineScript } from "../../agents/plugins/script.ts";
import {
  intactPictures,
  listSlot,
  materialOf,
  nodeSlot,
  noteFrom,
  report,
  selectedBrand,
  WRITTEN,
} from "../templates/material.ts";
import { readAloud } from "../voices/read-aloud.ts";
import { makeClip } from "./clip.ts";
import { cutFilm } from "./cut.ts";
import { planShots } from "./shots.ts";

export const scriptToAnimatic = defineScript({
  id: "script-to-animatic",
  name: "Script and stills to animatic",
  description: "Turn a script and stills into an MP4 with subtitles, one clip for each shot. It needs no key.",
  effects: { makes: "video", capabilities: ["video"] },
  input: z.strictObject({
    script: nodeSlot(WRITTEN, "A note or a document in Fountain, or with a heading or a paragraph for each shot"),
    stills: listSlot(["image"], "In order, for the shots that do not name their own", 100),
    music: nodeSlot(["audio"], "Looped under the film"),
    voices: z.boolean().default(true).describe("Speaks the lines, if voices are installed on the server"),
    shape: FilmShape,
  }),
  matches: (request, selected) =>
    /\banimatic\b|动态分镜/i.test(request) ||
    (/\b(?:film|video|movie|mp4)\b|短片|视频/i.test(request) &&
      selected.some(({ kind }) => kind === "image" || kind === "group")),
  async run(context, { shape, voices, ...input }) {
    if (!context.has(cutFilm.name))
      throw new Error("An animatic needs ffmpeg on the server. `pentimento doctor` says how to add it.");
    const script = await noteFrom(context, input.script, "script");
    const stills = materialOf(context, input.stills, ["image"]);
    const { intact, remarks } = await intactPictures(context, stills);
    const given = input.music === undefined ? undefined : materialOf(context, input.music, ["audio"])[0]?.id;
    const selected = materialOf(context, undefined, ["audio"]).map(({ id }) => id);
    const plan = (await context.call(planShots, { script, music: given })).result;
    const { title, shots } = plan;

    // A damaged still keeps its place, so that the ones after it stay with their shots.
    const spare = stills.map(({ id }) => id).filter((id) => !shots.some(({ still }) => still === id));
    const isDamaged = (id?: string): boolean => stills.some((node) => node.id === id && !intact.includes(node));
    // The shots of a scene share a still, unless there is one for every shot.
    const isShared = spare.length < shots.filter(({ still, missing }) => !still && !missing).length;
    const pairs: { shot?: string; take?: string; speaks?: boolean }[] = [];
    for (const { node, still, missing, continues, speaks } of shots) {
      const take = still ?? (missing ? undefined : continues && isShared ? pairs.at(-1)?.take : spare.shift());
      pairs.push({ shot: node, take, speaks });
    }
    pairs.push(...spare.filter((id) => !isDamaged(id)).map((take) => ({ take })));
    remarks.push(...new Set(shots.flatMap(({ missing }) => (missing ? `No picture is named "${missing}".` : []))));

    const hasVoices = voices && context.has(readAloud.name);
    if (voices && !hasVoices && shots.some(({ speaker }) => speaker))
      remarks.push("The lines are subtitles only. To have them spoken, run `pentimento voices` on the server.");
    const clips: string[] = [];
    let [cards, isSpoken] = [0, false];
    for (const { shot, take, speaks } of pairs) {
      const spoken = hasVoices && speaks ? await context.attempt(readAloud, { shot }) : undefined;
      if (spoken?.failure) remarks.push(`A line is not spoken. ${spoken.summary}`);
      else if (spoken) isSpoken = true;
      const clip = { shot, shape, ...(spoken?.result && { voice: spoken.result.node, fitsVoice: true }) };
      const tried = take && !isDamaged(take) ? await context.attempt(makeClip, { ...clip, take }) : undefined;
      if (tried?.failure) remarks.push(tried.summary);
      const made = tried && !tried.failure ? tried.result : shot && (await context.call(makeClip, clip)).result;
      if (made) clips.push(made.node);
      if (made && made !== tried?.result) cards++;
    }
    if (cards > 0) remarks.push(`A title card stands in for the picture in ${counted(cards, "shot")}.`);
    const music = plan.music ?? selected.find((id) => !plan.sounds.includes(id));
    const cut = {
      shots: clips,
      shape,
      title: title?.slice(0, 200),
      ...(plan.fadesOut && { fadeOut: 1 }),
      brand: selectedBrand(context),
    };
    const scored = music ? await context.attempt(cutFilm, { ...cut, music }) : undefined;
    if (scored?.failure) remarks.push(`The music is left out. ${scored.summary}`);
    const { result, summary } = scored && !scored.failure ? scored : await context.call(cutFilm, cut);
    return report(context, result?.node ?? "", summary, remarks, isSpoken ? "Kokoro spoke the lines." : undefined);
  },
});
