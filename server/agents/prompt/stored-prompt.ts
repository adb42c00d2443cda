import { blobReader, pages } from "../../../events/read.ts";
import type { Store } from "../../../events/store.ts";
import { actsFor } from "../../../projections/canvas/members.ts";
import { runIn } from "../../../projections/canvas/runs.ts";
import { forbidden, notFound, Refused } from "../../../schema/refusal.ts";
import type { Run } from "../../../schema/run.ts";
import type { StoredPrompt } from "../../../schema/stored-prompt.ts";
import type { ProjectSession } from "../../core/bridge/session.ts";
import type { Message, Prompt } from "../models/prompt.ts";

/**
 * Prompts are for whoever started the run, and the owners. Whoever forks a project owns the fork, and must not gain the
 * prompts of its origin by that.
 */
export function assertPrompts(session: ProjectSession, run: Run): void {
  const isInherited = run.seq <= (session.canvas.project.forkedFrom?.seq ?? 0);
  if (actsFor(session.canvas, run.actor, session.actor) || (!isInherited && session.member().role === "owner")) return;
  throw new Refused(
    forbidden(
      "This needs the run's prompts, which are for whoever started it and the owners of the project where it ran.",
    ),
  );
}

/** What the agent's model was sent in the call that chose a step. Pictures are asset hashes. */
export async function promptOf(store: Store, session: ProjectSession, id: string, step: string): Promise<Prompt> {
  const run = runIn(session.canvas, id);
  const readBlob = blobReader(store, session.room.id);
  assertPrompts(session, run);
  let latest: string | undefined;
  let chosen: string | undefined;
  for await (const page of pages(store, session.room.id, run.seq, run.endedAt ?? session.canvas.seq)) {
    for (const { type, data } of page) {
      if (type === "model.called" && data.run === id && data.role === "agent") latest = data.prompt;
      if (type === "step.started" && data.run === id && data.step === step) chosen = latest;
    }
  }
  const stored = await readBlob<StoredPrompt>(chosen);
  if (!stored) throw new Refused(notFound(`No model on this server chose a step "${step}" in this run.`));
  const messages = await Promise.all(stored.messages.map((hash) => readBlob<Message>(hash)));
  return {
    system: (await readBlob<string>(stored.system)) ?? "",
    tools: (await readBlob<Prompt["tools"]>(stored.tools)) ?? [],
    messages: messages.filter((message) => message !== undefined),
  };
}
