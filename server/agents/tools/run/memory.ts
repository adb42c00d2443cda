import * as z from "zod";
import { clip } from "../../../../projections/values/excerpt.ts";
import { MemorySaved } from "../../../../schema/memory.ts";
import { forbidden, Refused } from "../../../../schema/refusal.ts";
import { Id } from "../../../../schema/values.ts";
import { PERSONAL_TOOL } from "../../../core/archive/personal-content.ts";
import { personBehind } from "../../memory/personal.ts";
import { defineTool } from "../../plugins/tool.ts";

const { kind, text } = MemorySaved.shape;

export const remember = defineTool({
  name: "remember",
  description: "Keep a preference or decision for every later run in this project. All members can read it.",
  family: "run",
  effects: ["writes"],
  needs: ["memory.saved"],
  input: z.strictObject({ kind, text }),
  run: (memory, context) => ({
    summary: `Remembered: ${clip(memory.text, 200)}`,
    result: { id: context.id("memory") },
    changes: () => [{ type: "memory.saved", data: { id: context.id("memory"), ...memory } }],
  }),
});

export const forget = defineTool({
  name: "forget",
  description: "Drop one of this project's memories that no longer holds.",
  family: "run",
  effects: ["writes", "destroys"],
  needs: ["memory.forgotten"],
  input: z.strictObject({ id: Id }),
  run: (data) => ({ summary: "Forgot a memory", changes: () => [{ type: "memory.forgotten", data }] }),
});

export const rememberPreference = defineTool({
  name: PERSONAL_TOOL,
  description: "Keep a lasting preference that the person has stated, for their runs in every project.",
  family: "run",
  effects: ["writes"],
  needs: ["memory.saved"],
  private: true,
  input: z.strictObject({ text }),
  async run({ text }, { canvas, run, id, recordInAccount }) {
    const person = personBehind(canvas, run.actor);
    if (!person || run.parent)
      throw new Refused(forbidden("Only a run that a person started can add to their memory."));
    const data = { id: id("memory"), kind: "preference", text } as const;
    await recordInAccount(person, { type: "memory.saved", data });
    return { summary: "Added to a personal memory" };
  },
});
