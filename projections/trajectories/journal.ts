import type { DataOf, Event } from "../../schema/events.ts";
import type { Sighting } from "../../schema/step.ts";
import { contentTarget } from "../rules/rules.ts";

/** One step of a run, as far as it has got. */
export interface StepRecord extends DataOf<"step.started"> {
  seq: number;
  approval?: "requested" | DataOf<"approval.decided">;
  /** The price shown in the request for approval. */
  quoted?: number | null;
  question?: "asked" | DataOf<"question.answered">;
  dispatched?: DataOf<"step.dispatched"> & { seq: number };
  /** The step's recorded sub-tasks, by name. One that has begun but not finished has no value. */
  notes: Map<string, Record<string, unknown> | undefined>;
  wrote: string[];
  ended?: DataOf<"step.ended"> & { seq: number };
}

/** The state that a run needs in order to resume. It is a fold of the log, so a restart loses none of it. */
export interface Journal {
  run: string;
  steps: StepRecord[];
  /** The hashes of the blobs that hold the model's turns. */
  turns: string[];
  /** For each node, the seqs at which the run was shown it whole. */
  sightings: Map<string, number[]>;
  /** For each long text, how far it has been read from its start, and when. */
  bookmarks: Map<string, { until: number; seq: number }>;
  /** The seq of the latest canvas of which the run was shown any part. */
  lastShown: number;
  /** For each node that has been deleted since the run began, that event's seq and author. */
  deletions: Map<string, { seq: number; actor: string }>;
  /** For each node whose content has changed since the run began, the seq of the latest change that was not the run's. */
  outsideChanges: Map<string, number>;
  /** The content changes of the proposal that is being folded. Only its last event says whether it is the run's. */
  unattributed: [node: string, seq: number][];
}

export const emptyJournal = (run: string): Journal => ({
  run,
  steps: [],
  turns: [],
  sightings: new Map(),
  bookmarks: new Map(),
  lastShown: 0,
  deletions: new Map(),
  outsideChanges: new Map(),
  unattributed: [],
});

function recordShown(journal: Journal, saw: Sighting | undefined): void {
  if (!saw) return;
  journal.lastShown = Math.max(journal.lastShown, saw.seq);
  for (const { node, until } of saw.begun ?? []) journal.bookmarks.set(node, { until, seq: saw.seq });
  for (const id of saw.nodes) journal.sightings.set(id, [...(journal.sightings.get(id) ?? []), saw.seq]);
}

/** When the run last saw the node whole before it chose an action on the canvas at `basedOn`, or 0. */
export const lastSeen = ({ sightings }: Journal, node: string, basedOn: number): number =>
  Math.max(0, ...(sightings.get(node) ?? []).filter((seq) => seq <= basedOn));

/** The name of the note that marks work which must not be done twice. */
export const onceNote = (name: string): string => `once ${name}`;

export const hasBegunOnce = ({ notes }: StepRecord): boolean =>
  [...notes.keys()].some((name) => name.startsWith(onceNote("")));

function recordChange(journal: Journal, event: Event): void {
  const { data, seq, last } = event;
  const target = contentTarget(event);
  if (target !== undefined) journal.unattributed.push([target, seq]);
  if (!last) return;
  const isOwn = "run" in data && data.run === journal.run && event.type !== "run.undone";
  for (const change of journal.unattributed.splice(0)) if (!isOwn) journal.outsideChanges.set(...change);
}

export function applyToJournal(journal: Journal, event: Event): void {
  const { type, data, seq, actor } = event;
  recordChange(journal, event);
  if (type === "node.deleted") journal.deletions.set(data.id, { seq, actor });
  if (!("run" in data) || data.run !== journal.run) return;
  if (type === "step.started") journal.steps.push({ ...data, seq, notes: new Map(), wrote: [] });
  if (type === "model.answered" && data.turn) journal.turns.push(data.turn);
  if (type === "model.answered" && data.afresh) {
    journal.sightings.clear();
    journal.bookmarks.clear();
  }
  if (type === "model.answered" || type === "step.ended") recordShown(journal, data.saw);
  // A run takes one step at a time, so whatever names a step concerns the last.
  const step = journal.steps.at(-1);
  if (!step) return;
  if (type === "approval.requested") {
    step.approval = "requested";
    step.quoted = data.usd;
  }
  if (type === "approval.decided") step.approval = data;
  if (type === "question.asked") step.question = "asked";
  if (type === "question.answered") step.question = data;
  if (type === "step.dispatched") step.dispatched = { ...data, seq };
  if (type === "step.ended") step.ended = { ...data, seq };
  if (type === "step.noted") {
    step.notes.set(data.name, data.value);
    step.wrote = [...new Set([...step.wrote, ...(data.wrote ?? [])])];
  }
}
