import { expect, test, vi } from "vitest";
import { readEvents } from "../../../events/read.ts";
import { load, replay } from "../../../events/replay.ts";
import { fold } from "../../../projections/canvas/fold.ts";
import { SNAPSHOT_FORMAT } from "../../../projections/canvas/snapshot.ts";
import { stateOf } from "../../support/canvas.ts";
import { create, nudges } from "../../support/drafts.ts";
import { storeWith } from "../../support/log.ts";
import { serve } from "../../support/server.ts";
import { faultyStorage, withDatabase } from "../../support/storage.ts";

const creations = (count) => Array.from({ length: count }, (_, index) => create(`n${index}`));
const foldTo = async (store, seq) => stateOf(fold(await readEvents(store, "p", 0, seq)));

async function snapshotsOf(world) {
  await world.restart();
  return world.server.store.snapshotSeqs(world.id, SNAPSHOT_FORMAT);
}

async function longHistory() {
  const { store, data } = await storeWith([create("a"), ...nudges("a", 9_999)]);
  await load(store, "p", 10_000);
  return { store, data };
}

test("a small canvas gets a snapshot every thousand events, and one as it closes", async () => {
  const world = await serve({ lingerMs: 60_000 });
  await world.propose([create("a")]);

  for (let round = 0; round < 7; round++) await world.propose(nudges("a", 500));

  expect(await snapshotsOf(world)).toEqual([1003, 2003, 3003, 3503]);
});

test("a large canvas gets snapshots half as many events apart as it has records", async () => {
  const world = await serve({ lingerMs: 60_000 });
  await world.propose(creations(2_400));

  for (let round = 0; round < 11; round++) await world.propose(nudges("n0", 500));

  expect(await snapshotsOf(world)).toEqual([2402, 3902, 5402, 6902, 7902]);
});

test("a replay equals the fold of the log, and reads only the events since a snapshot", async () => {
  const { store } = await longHistory();

  for (const seq of [0, 1, 1_999, 2_000, 2_001, 7_777, 10_000]) {
    const read = vi.spyOn(store, "read");
    const canvas = await replay(store, "p", seq);
    const count = read.mock.settledResults.reduce((sum, { value }) => sum + value.length, 0);
    read.mockRestore();

    expect(count).toBeLessThan(2_000);
    expect(stateOf(canvas)).toEqual(await foldTo(store, seq));
  }
});

test.each([
  ["deleted", "DELETE FROM snapshots"],
  ["damaged", "UPDATE snapshots SET body = substr(body, 1, 40)"],
  ["of another format", "UPDATE snapshots SET format = format + 1, body = x'00'"],
])("snapshots that are %s are passed over and made again", async (_name, sql) => {
  const { store, data } = await longHistory();
  const expected = await foldTo(store, 10_000);
  withDatabase(data, (db) => db.exec(sql));

  expect(stateOf((await load(store, "p", 10_000)).canvas)).toEqual(expected);

  const read = vi.spyOn(store, "read");
  expect(stateOf(await replay(store, "p", 10_000))).toEqual(expected);
  expect(read).not.toHaveBeenCalled();
});

test("a snapshot that cannot be saved stops neither commits nor opening", async () => {
  const storage = faultyStorage();
  const world = await serve(storage);
  storage.failNext({ method: "saveSnapshot" });
  storage.failNext({ method: "saveSnapshot" });

  await world.propose([create("a"), ...nudges("a", 1_000)]);
  await world.restart();

  expect(await world.propose([create("b")])).toMatchObject({ accepted: true, seq: 1004 });
  expect(await snapshotsOf(world)).toEqual([]);
});
