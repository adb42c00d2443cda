import { blobReader, pages } from "../../../events/read.ts";
import type { Store } from "../../../events/store.ts";
import { actsFor } from "../../../projections/canvas/members.ts";
import { runIn } from "../../../projections/canvas/runs.ts";
import { forbidden, notFound, Refused } from "../../../schema/refusal.ts";
import type { Run } from "../../../schema/run.ts";
import type { StoredPrompt } from "../../../schema/stored-prompt.ts";
import { foreignUntil } from "../../core/archive/foreign-history.ts";
import { PERSONAL_OMITTED, withoutPersonalCalls, withoutPersonalSection } from "../../core/archive/personal-content.ts";
import type { ProjectSession } from "../../core/bridge/session.ts";
import { personalMemories } from "../memory/personal.ts";
import type { Message, Prompt } from "../models/prompt.ts";
import { personalSection } from "./prompt-sections.ts";

const isInherited = ({ canvas }: ProjectSession, run: Run): boolean => run.seq <= (canvas.project.forkedFrom?.seq ?? 0);

/**
 * Prompts are for whoever started the run, and the owners. Whoever forks a project owns the fork, and must not gain the
 * prompts of its origin by that. In an imported history, a starter's id may be someone else's here.
 */
export async function assertPrompts(store: Store, session: ProjectSession, run: Run): Promise<void> {
  const isOwner = session.member().role === "owner";
  const isStarter = actsFor(session.canvas, run.actor, session.actor);
  if (!isInherited(session, run) && (isOwner || isStarter)) return;
  if (isStarter && (isOwner || run.seq > (await foreignUntil(store, session.room.id)))) return;
  throw new Refused(
    forbidden(
      "This needs the run's prompts, which are for whoever started it and the owners of the project where it ran.",
    ),
  );
}

/** Only the run's person gets the section on personal memory, rebuilt from what they had by then and still keep. */
async function systemFor(store: Store, session: ProjectSession, run: Run, stored: string, at: string): Promise<string> {
  const system = withoutPersonalSection(stored);
  if (isInherited(session, run) || !actsFor(session.canvas, run.actor, session.actor)) return system;
  const kept = (await personalMemories(store, session.actor)).filter((memory) => memory.at <= at);
  return system.replace(`\n\n${PERSONAL_OMITTED}`, (omitted) =>
    kept.length > 0 ? `\n\n${personalSection(kept)}` : omitted,
  );
}

/** What the agent's model was sent in the call that chose a step. Pictures are asset hashes. */
export async function promptOf(store: Store, session: ProjectSession, id: string, step: string): Promise<Prompt> {
  const run = runIn(session.visible, id);
  const readBlob = blobReader(store, session.room.id);
  await assertPrompts(store, session, run);
  let latest: { prompt: string; at: string } | undefined;
  let chosen: typeof latest;
  for await (const page of pages(store, session.room.id, run.seq, run.endedAt ?? session.canvas.seq)) {
    for (const { type, data, at } of page) {
      if (type === "model.called" && data.run === id && data.role === "agent") latest = { prompt: data.prompt, at };
      if (type === "step.started" && data.run === id && data.step === step) chosen = latest;
    }
  }
  const stored = await readBlob<StoredPrompt>(chosen?.prompt);
  if (!chosen || !stored) throw new Refused(notFound(`No model on this server chose a step "${step}" in this run.`));
  const messages = await Promise.all(stored.messages.map((hash) => readBlob<Message>(hash)));
  return {
    system: await systemFor(store, session, run, (await readBlob<string>(stored.system)) ?? "", chosen.at),
    tools: (await readBlob<Prompt["tools"]>(stored.tools)) ?? [],
    messages: withoutPersonalCalls(messages.filter((message) => message !== undefined)),
  };
}
