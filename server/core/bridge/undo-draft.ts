import { inChunks } from "../../../events/event-loop.ts";
import { proposalBoundary } from "../../../events/read.ts";
import { readChanges } from "../../../events/replay.ts";
import type { Store } from "../../../events/store.ts";
import { ChangeSet } from "../../../projections/history/changes.ts";
import { expandUndo } from "../../../projections/history/undo-proposal.ts";
import type { Proposal } from "../../../schema/proposal.ts";
import type { Skipped } from "../../../schema/restored.ts";
import type { Submission } from "./batch.ts";

const IDS_PER_QUERY = 1_000;

/** Reads from the log what the proposals in `undoes` changed. An actor can undo only their own. */
export async function draftUndo(
  store: Store,
  project: string,
  actor: string,
  proposal: Proposal,
): Promise<Submission["draft"]> {
  const ids = new Set(proposal.undoes);
  const unknown: Skipped[] = [];
  let first = Infinity;
  for (const chunk of inChunks([...ids], IDS_PER_QUERY)) {
    const keys = chunk.map((id) => ({ actor, id }));
    const seqs = await store.findAccepted(project, keys);
    for (const [index, id] of chunk.entries()) {
      first = Math.min(first, seqs[index] ?? Infinity);
      const detail = `Skipped proposal "${id}": no accepted proposal of yours has this id.`;
      if (seqs[index] === undefined) unknown.push({ kind: "proposal", id, detail });
    }
  }
  const changes =
    first === Infinity
      ? new ChangeSet()
      : await readChanges(
          store,
          project,
          await proposalBoundary(store, project, first - 1),
          (event) => event.actor === actor && ids.has(event.proposal),
        );
  return (canvas, author) => {
    const expanded = expandUndo(canvas, proposal, changes, author);
    return { ...expanded, skipped: [...unknown, ...expanded.skipped] };
  };
}
