import * as z from "zod";
import { Words } from "../../../schema/run.ts";
import { Id, Label } from "../../../schema/values.ts";
import { Wants } from "../../../schema/wants.ts";
import suite from "./suite.json" with { type: "json" };

/** A task as ComfyBench writes it. With `wants` it is judged by code, and `cards` are seeds of test cards to start from. */
export const BenchTask = z.object({
  name: Label.nullish(),
  instruction: Words,
  resource: Label.nullish(),
  modality: z.enum(["t2i", "i2i", "t2v", "i2v", "v2v"]),
  category: Label.min(1),
  wants: Wants.optional(),
  cards: z.array(Label).max(11).default([]),
});
export type BenchTask = z.infer<typeof BenchTask>;

export const TaskFile = z.record(Id, BenchTask, "A task file is one JSON object, with a task under each id.");

/** The tasks on the local tools that ship with the product. */
export const SUITE = z.record(Id, BenchTask.required({ wants: true })).parse(suite);
