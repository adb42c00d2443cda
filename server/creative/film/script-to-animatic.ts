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
import { makeClip } from "./clip.ts";
import { cutFilm } from "./cut.ts";
import { planShots } from "./shots.ts";

export const scriptToAnimatic = defineScript({
  id: "script-to-animatic",
  name: "Script and stills to animatic",
  description: "Turn a script and stills into an MP4 with subtitles, one clip for each shot. It uses no model.",
  effects: { makes: "video", capabilities: ["video"] },
  input: z.strictObject({
    script: nodeSlot(WRITTEN, "A note or a document with a heading or a paragraph for each shot"),
    stills: listSlot(["image"], "In order, for the shots that do not name their own", 100),
    music: nodeSlot(["audio"], "Looped under the film"),
    shape: FilmShape,
  }),
  matches: (request, selected) =>
    /\banimatic\b|动态分镜/i.test(request) ||
    (/\b(?:film|video|movie|mp4)\b|短片|视频/i.test(request) &&
      selected.some(({ kind }) => kind === "image" || kind === "group")),
  async run(context, { shape, ...input }) {
    if (!context.has(cutFilm.name))
      throw new Error("An animatic needs ffmpeg on the server. `pentimento doctor` says how to add it.");
    const script = await noteFrom(context, input.script, "script");
    const stills = materialOf(context, input.stills, ["image"]);
    const { intact, remarks } = await intactPictures(context, stills);
    const { title, shots } = (await context.call(planShots, { script })).result;

    // A damaged still keeps its place, so that the ones after it stay with their shots.
    const spare = stills.map(({ id }) => id).filter((id) => !shots.some(({ still }) => still === id));
    const isDamaged = (id?: string): boolean => stills.some((node) => node.id === id && !intact.includes(node));
    const pairs: { shot?: string; take?: string }[] = shots.map(({ node, still, missing }) => ({
      shot: node,
      take: still ?? (missing ? undefined : spare.shift()),
    }));
    pairs.push(...spare.filter((id) => !isDamaged(id)).map((take) => ({ take })));
    remarks.push(...shots.flatMap(({ missing }) => (missing ? `No picture is named "${missing}".` : [])));

    const clips: string[] = [];
    let cards = 0;
    for (const { shot, take } of pairs) {
      const tried = take && !isDamaged(take) ? await context.attempt(makeClip, { shot, take, shape }) : undefined;
      if (tried?.failure) remarks.push(tried.summary);
      const made =
        tried && !tried.failure ? tried.result : shot && (await context.call(makeClip, { shot, shape })).result;
      if (made) clips.push(made.node);
      if (made && made !== tried?.result) cards++;
    }
    if (cards > 0) remarks.push(`A title card stands in for the picture in ${counted(cards, "shot")}.`);
    const [music] = materialOf(context, input.music, ["audio"]);
    const cut = { shots: clips, shape, title: title?.slice(0, 200), brand: selectedBrand(context) };
    const scored = music && (await context.attempt(cutFilm, { ...cut, music: music.id }));
    if (scored?.failure) remarks.push(`The music is left out. ${scored.summary}`);
    const { result, summary } = scored && !scored.failure ? scored : await context.call(cutFilm, cut);
    return report(context, result?.node ?? "", summary, remarks);
  },
});
