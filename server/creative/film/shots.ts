import * as z from "zod";
import { pictureNamed } from "../../../projections/canvas/parts.ts";
import { connect } from "../../../projections/editing/commands.ts";
import type { Shot } from "../../../projections/render/film/screenplay.ts";
import { clip, counted } from "../../../projections/values/excerpt.ts";
import type { Draft } from "../../../schema/events.ts";
import { LIMITS } from "../../../schema/limits.ts";
import { Id } from "../../../schema/values.ts";
import { defineTool } from "../../agents/plugins/tool.ts";
import { placeFor } from "../../agents/tools/canvas/place.ts";
import { runInWorker } from "../../platform/workers/pool.ts";
import { picturesNamedIn } from "../templates/named-pictures.ts";
import jobs from "./jobs.ts";
import { soundNamed } from "./named-sounds.ts";

const CARD = { width: 320, height: 180 };
/** Leaves each shot a row of its own, for its takes and its clip. */
const PITCH = 310;
const ROW_WIDTH = 1400;
const READING_SECONDS = 60;

function paramsOf(shot: Shot, sounds: string[]): { params?: Record<string, unknown> } {
  const { seconds, speaker, voice, manner, transition, motion, overlays } = shot;
  const all = {
    seconds,
    speaker,
    voice,
    manner,
    transition,
    motion,
    overlays,
    sounds: sounds.map((node) => ({ node })),
  };
  const stated = Object.entries(all).filter(([, value]) => (Array.isArray(value) ? value.length > 0 : value));
  return stated.length > 0 ? { params: Object.fromEntries(stated) } : {};
}

export const planShots = defineTool({
  name: "plan_shots",
  description:
    "Break a script into a storyboard of shot nodes, with its character and scene sheets. See the skill storyboarding.",
  family: "native",
  effects: ["writes"],
  input: z.strictObject({
    script: Id.meta({
      description: "A note in Fountain, or with a heading or a paragraph for each shot",
      "x-kinds": ["text"],
    }),
    music: Id.optional().meta({ description: "In place of the music that the script names", "x-kinds": ["audio"] }),
  }),
  async run(input, { canvas, node, run, signal, id, newId }) {
    const script = node(input.script);
    const read = await runInWorker(jobs, "readScreenplay", [script.text, script.title], signal, READING_SECONDS);
    const pictures = picturesNamedIn(canvas, script);
    const sheets = read.sheets.map((sheet, index) => ({ id: id(`sheet ${index}`), ...sheet }));
    const warnings = [...read.warnings];
    const audioFor = (words: string, what: string): string[] => {
      const found = soundNamed(canvas, words);
      const detail = `No audio on the canvas is named like the ${what} "${clip(words, 80)}", so it is left out.`;
      if (!found) warnings.push({ code: "missing-file", detail });
      return found ? [found.id] : [];
    };
    const shots = read.shots.map((shot, index) => ({
      id: id(`shot ${index}`),
      title: shot.title,
      text: shot.words,
      ...(shot.visual && { prompt: clip(shot.visual, LIMITS.noteLength) }),
      ...paramsOf(
        shot,
        shot.sounds.flatMap((words) => audioFor(words, "sound")),
      ),
    }));
    const [wanted, ...further] = new Set(read.music);
    const [music] = input.music ? [input.music] : wanted ? audioFor(wanted, "music") : [];
    for (const words of further)
      warnings.push({ code: "dropped", detail: `A film has one piece of music, so "${clip(words, 80)}" is left out.` });
    const listed = read.shots.map(({ title, words, still, speaker, continues }, index) => ({
      node: id(`shot ${index}`),
      title,
      speaks: words !== "",
      speaker,
      continues,
      still: still && pictureNamed(pictures, still)?.names[0],
      missing: still && !pictureNamed(pictures, still) ? still : undefined,
    }));
    return {
      summary: `Planned ${counted(shots.length, "shot")}`,
      result: {
        title: read.title,
        sheets: sheets.map(({ id, title }) => ({ node: id, title })),
        shots: listed,
        sounds: [...new Set(read.shots.flatMap(({ sounds }) => sounds))].flatMap(
          (words) => soundNamed(canvas, words)?.id ?? [],
        ),
        music,
        fadesOut: read.fadesOut,
      },
      warnings: warnings.map((warning) => ({ ...warning, node: script.id })),
      changes(now) {
        const cards = [...sheets, ...shots];
        const { x, y } = placeFor(now, run, { width: ROW_WIDTH, height: PITCH * cards.length }, [
          script,
          ...run.nodes.flatMap((each) => now.nodes.get(each) ?? []),
        ]);
        return [
          ...cards.map(
            (card, index): Draft => ({
              type: "node.created",
              data: { kind: "text", x, y: y + index * PITCH, ...CARD, ...card, title: clip(card.title, 200) },
            }),
          ),
          ...cards.map((card) => connect(newId(), script.id, card.id, "reference")),
          ...shots.slice(1).map((shot, index) => connect(newId(), shots[index]?.id ?? "", shot.id, "continuation")),
        ];
      },
    };
  },
});
