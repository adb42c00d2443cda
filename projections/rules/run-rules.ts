import type { RunPayload } from "../../schema/events.ts";
import { conflict, notFound, type Refusal } from "../../schema/refusal.ts";
import type { Canvas } from "../canvas/canvas.ts";
import { isActive, listens } from "../canvas/runs.ts";

/** Whether the run can take this event, whoever asks. An answer names its step, so it never meets a later question. */
export function checkRunRules(canvas: Canvas, { type, data }: RunPayload): Refusal | undefined {
  if (type === "run.opened") return undefined;
  if (type === "run.started") {
    if (canvas.members.has(data.id) || canvas.runs.has(data.id)) return conflict(`Run "${data.id}" already exists.`);
    if (data.comment !== undefined && !canvas.comments.has(data.comment))
      return conflict(`Comment "${data.comment}" does not exist.`);
    const missing = data.nodes.find((id) => !canvas.nodes.has(id));
    return missing ? conflict(`Node "${missing}" does not exist. It may have just been deleted.`) : undefined;
  }
  const run = canvas.runs.get(data.run);
  if (!run) return notFound(`There is no run "${data.run}".`);
  if (type === "run.undone") return run.undone && conflict("This run has already been undone.");
  if (!isActive(run)) return conflict(`This run has ended: it is ${run.status}. Start another.`);
  if (type === "run.steered" && !listens(run))
    return conflict("This run follows a script and cannot be steered. Stop it, or wait for it.");
  if (type === "question.answered" && run.question?.step !== data.step) {
    return conflict(`Step "${data.step}" has no open question. Someone may have just answered it.`);
  }
  if (type === "approval.decided" && run.approval?.step !== data.step) {
    return conflict(`Step "${data.step}" is not waiting for approval. Someone may have just decided.`);
  }
}
