import { type Canvas, emptyCanvas, overlayOn } from "../projections/canvas/canvas.ts";
import { apply, fold } from "../projections/canvas/fold.ts";
import { fromSnapshot, SNAPSHOT_FORMAT } from "../projections/canvas/snapshot.ts";
import { type Diff, diffOverlay } from "../projections/history/diff.ts";
import { applyToJournal, type Journal } from "../projections/trajectories/journal.ts";
import type { Event } from "../schema/events.ts";
import { yieldToEventLoop } from "./event-loop.ts";
import { pages } from "./read.ts";
import { isSnapshotDue, openSnapshot, saveSnapshot } from "./snapshots.ts";
import type { Store } from "./store.ts";

/** A snapshot is only a shortcut, so a damaged one is passed over. `verify` reports it. */
async function nearestSnapshot(store: Store, stream: string, seq: number): Promise<Canvas> {
  const stored = await store.snapshot(stream, seq, SNAPSHOT_FORMAT);
  if (!stored) return emptyCanvas();
  const canvas = await openSnapshot(stored).then(fromSnapshot, () => nearestSnapshot(store, stream, stored.seq - 1));
  await yieldToEventLoop();
  return canvas;
}

/** The canvas after event `seq`. */
export async function replay(store: Store, stream: string, seq: number): Promise<Canvas> {
  const canvas = await nearestSnapshot(store, stream, seq);
  for await (const page of pages(store, stream, canvas.seq, seq)) fold(page, canvas);
  return canvas;
}

/** Replays to `head` and takes the snapshots that are missing on the way, as after an import or a change of format. */
export async function load(
  store: Store,
  stream: string,
  head: number,
): Promise<{ canvas: Canvas; lastSnapshot: number }> {
  const canvas = await nearestSnapshot(store, stream, head);
  let lastSnapshot = canvas.seq;
  for await (const page of pages(store, stream, canvas.seq, head)) {
    if (!isSnapshotDue(fold(page, canvas), lastSnapshot)) continue;
    lastSnapshot = canvas.seq;
    // A full disk must not keep a project from being read.
    await saveSnapshot(store, stream, canvas).catch(() => undefined);
  }
  return { canvas, lastSnapshot };
}

/**
 * What an actor, or the events that pass a test, changed after event `after` and up to `until`: one diff for each
 * unbroken stretch of their events.
 */
export async function changesBy(
  store: Store,
  stream: string,
  author: string | ((event: Event) => boolean),
  after: number,
  until: number,
): Promise<Diff[]> {
  const canvas = await replay(store, stream, after);
  const changes: Diff[] = [];
  let stretch = overlayOn(canvas);
  const endStretch = (): void => {
    if (stretch.seq <= canvas.seq) return;
    changes.push(diffOverlay(canvas, stretch));
    stretch.merge();
    stretch = overlayOn(canvas);
  };
  for await (const page of pages(store, stream, after, until)) {
    for (const event of page) {
      const isTheirs = typeof author === "string" ? event.actor === author : author(event);
      if (!isTheirs) endStretch();
      apply(isTheirs ? stretch : canvas, event);
    }
  }
  endStretch();
  return changes;
}

/** Folds the events after `after` and up to `until` into a run's journal. */
export async function readJournal(
  store: Store,
  stream: string,
  journal: Journal,
  after: number,
  until?: number,
): Promise<Journal> {
  for await (const page of pages(store, stream, after, until)) {
    for (const event of page) applyToJournal(journal, event);
  }
  return journal;
}
