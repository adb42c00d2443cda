import * as z from "zod";
import { pictureNamed } from "../../../projections/canvas/parts.ts";
import { connect } from "../../../projections/editing/commands.ts";
import { clip, counted } from "../../../projections/values/excerpt.ts";
import type { Draft } from "../../../schema/events.ts";
import { LIMITS } from "../../../schema/limits.ts";
import { Id } from "../../../schema/values.ts";
import { defineTool } from "../../agents/plugins/tool.ts";
import { placeFor } from "../../agents/tools/canvas/place.ts";
import { runInWorker } from "../../platform/workers/pool.ts";
import { picturesNamedIn } from "../templates/named-pictures.ts";
import jobs from "./jobs.ts";

const CARD = { width: 320, height: 180 };
/** Leaves each shot a row of its own, for its takes and its clip. */
const PITCH = 310;
const ROW_WIDTH = 1400;

export const planShots = defineTool({
  name: "plan_shots",
  description:
    "Break a script into a storyboard of shot nodes, with its character and scene sheets. See the skill storyboarding.",
  family: "native",
  effects: ["writes"],
  input: z.strictObject({
    script: Id.meta({ description: "A note with a heading or a paragraph for each shot", "x-kinds": ["text"] }),
  }),
  async run(input, { canvas, node, run, signal, id, newId }) {
    const script = node(input.script);
    const read = await runInWorker(jobs, "readScreenplay", [script.text], signal);
    const pictures = picturesNamedIn(canvas, script);
    const sheets = read.sheets.map((sheet, index) => ({ id: id(`sheet ${index}`), ...sheet }));
    const shots = read.shots.map(({ title, words, visual, seconds }, index) => ({
      id: id(`shot ${index}`),
      title,
      text: words,
      ...(visual && { prompt: clip(visual, LIMITS.noteLength) }),
      ...(seconds && { params: { seconds } }),
    }));
    const listed = read.shots.map(({ title, words, still }, index) => ({
      node: id(`shot ${index}`),
      title,
      speaks: words !== "",
      still: still && pictureNamed(pictures, still)?.names[0],
      missing: still && !pictureNamed(pictures, still) ? still : undefined,
    }));
    return {
      summary: `Planned ${counted(shots.length, "shot")}`,
      result: { title: read.title, sheets: sheets.map(({ id, title }) => ({ node: id, title })), shots: listed },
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
