import { describe, expect, test } from "vitest";
import { emptyCanvas, overlayOn } from "../../../../projections/canvas/canvas.ts";
import { fold } from "../../../../projections/canvas/fold.ts";
import { fromSnapshot, toSnapshot } from "../../../../projections/canvas/snapshot.ts";
import { ChangeSet, changesIn } from "../../../../projections/history/changes.ts";
import { diff } from "../../../../projections/history/diff.ts";
import { takeBack } from "../../../../projections/history/take-back.ts";
import { decideAndApply } from "../../../../projections/rules/decide.ts";
import { admitText } from "../../../../server/core/bridge/text-updates.ts";
import { attempt, commit, flawsOf, given, looksOf, stateOf, visibleIn } from "../../../support/canvas.ts";
import { create, link, lock, move, remove, unlink, unlock, update } from "../../../support/drafts.ts";
import { randomEdits } from "../../../support/random-edits.ts";

const SEEDS = Array.from({ length: 150 }, (_, index) => index + 1);
const copyOf = (canvas) => fromSnapshot(JSON.parse(JSON.stringify(toSnapshot(canvas))));

const EDITOR = { actor: "editor", name: "Editor", kind: "human", role: "editor" };

/** Tries `count` random edits, and returns the events of those that were accepted. */
function wander(canvas, random, count) {
  return Array.from({ length: count }, () => attempt(canvas, [random.draft(canvas)]))
    .filter(Array.isArray)
    .flat();
}

/** What `events` changed in `past`. */
function changesOf(past, events) {
  const [canvas, changes] = [copyOf(past), new ChangeSet()];
  for (const event of events) {
    const overlay = overlayOn(canvas);
    changes.add(changesIn(canvas, fold([event], overlay)));
    overlay.merge();
  }
  return changes;
}

function takenBack(canvas, changes, options = {}) {
  const { events } = takeBack(canvas, changes, EDITOR, options);
  expect(decideAndApply(canvas, { id: "back", events }, EDITOR, "", admitText)).toHaveLength(events.length);
  return canvas;
}

/** Makes a change, and returns a function that takes it back. */
function change(canvas, events, options = {}) {
  const changes = changesOf(copyOf(canvas), attempt(canvas, events));
  return () => takenBack(canvas, changes, options);
}

describe("on random histories", () => {
  test("deciding, folding from the start and folding onto a snapshot all agree", () => {
    for (const seed of SEEDS) {
      const [canvas, random] = [emptyCanvas(), randomEdits(seed)];
      const early = wander(canvas, random, 30);
      const snapshot = copyOf(canvas);
      const late = wander(canvas, random, 30);

      expect(stateOf(fold([...early, ...late])), `seed ${seed}`).toEqual(stateOf(canvas));
      expect(stateOf(fold(late, snapshot)), `seed ${seed}`).toEqual(stateOf(canvas));
      expect(flawsOf(canvas), `seed ${seed}`).toEqual([]);
    }
  });

  test("a restore is accepted and gives the past canvas", () => {
    for (const seed of SEEDS) {
      const [canvas, random] = [emptyCanvas(), randomEdits(seed)];
      wander(canvas, random, 30);
      const past = copyOf(canvas);
      const changes = changesOf(past, wander(canvas, random, 30));

      expect(looksOf(takenBack(canvas, changes, { restore: {} })), `seed ${seed}`).toEqual(looksOf(past));
    }
  });

  test("the inverse of any stretch of one's own work is accepted and gives the canvas before it", () => {
    for (const seed of SEEDS) {
      const [canvas, random] = [emptyCanvas(), randomEdits(seed)];
      wander(canvas, random, 30);
      const past = copyOf(canvas);
      const changes = changesOf(past, wander(canvas, random, 1 + random.below(30)));

      expect(visibleIn(takenBack(canvas, changes)), `seed ${seed}`).toEqual(visibleIn(past));
    }
  });
});

test("a diff names what was added, removed and changed, and nothing that came back to where it was", () => {
  const before = given(create("a"), create("b"), create("c", { params: { constructor: 1 } }), link("a", "b"));
  const after = commit(copyOf(before), [
    update("a", { title: "New" }),
    move("a", 5, 0),
    remove("b"),
    move("c", 1, 1),
    move("c", 0, 0),
    create("d"),
  ]);

  const { nodes, edges } = diff(before, after);

  expect(nodes.map(({ id, before, after, fields }) => [id, !!before, !!after, fields])).toEqual([
    ["a", true, true, ["x", "title"]],
    ["b", true, false, []],
    ["d", false, true, []],
  ]);
  expect(edges).toMatchObject([{ id: "a-b", after: undefined }]);
});

test("restoring some nodes brings them back with the edges that still fit, and leaves the rest", () => {
  const past = given(create("a", { text: "Old" }), create("b"), create("c"), link("a", "b"), link("a", "c"));
  const restore = change(past, [remove("a"), remove("c"), move("b", 7, 7)], { restore: { nodes: new Set(["a"]) } });

  const canvas = restore();

  expect([...canvas.nodes.values()]).toMatchObject([
    { id: "b", x: 7 },
    { id: "a", text: "Old" },
  ]);
  expect([...canvas.edges.keys()]).toEqual(["a-b"]);
});

describe("an inverse", () => {
  const other = { actor: "other" };

  test("skips the fields that someone has changed since", () => {
    const canvas = given(create("a", { title: "Old", color: "1" }));
    const undo = change(canvas, [update("a", { title: "Mine", color: "2" }), move("a", 5, 5)]);
    commit(canvas, [update("a", { title: "Theirs" }), move("a", 5, 9)], other);

    expect(undo().nodes.get("a")).toMatchObject({ title: "Theirs", color: "1", x: 5, y: 9 });
  });

  test.each([
    ["written in", update("a", { text: "Theirs" })],
    ["linked to", link("b", "a")],
    ["locked", lock("a")],
  ])("keeps a node that someone has %s since", (_name, theirs) => {
    const canvas = given(create("b"));
    const undo = change(canvas, [create("a")]);
    commit(canvas, [theirs], other);

    expect(undo().nodes.has("a")).toBe(true);
  });

  test("leaves a node alone that someone has locked since", () => {
    const canvas = given(create("a"), create("b"), lock("b"));
    const undo = change(canvas, [move("a", 5, 5), unlock("b"), move("b", 5, 5)]);
    commit(canvas, [lock("a"), lock("b")], other);

    expect([...undo().nodes.values()]).toMatchObject(Array(2).fill({ x: 5, lockedBy: "other" }));
  });

  test("keeps an edge that someone has made anew under the same id", () => {
    const canvas = given(create("a"), create("b"));
    const undo = change(canvas, [link("a", "b")]);
    commit(canvas, [unlink("a-b"), link("b", "a", "lineage", "a-b")], other);

    expect(undo().edges.has("a-b")).toBe(true);
  });

  test("does not bring back an edge that would now close a cycle", () => {
    const canvas = given(create("a"), create("b"), link("a", "b", "lineage"));
    const undo = change(canvas, [unlink("a-b")]);
    commit(canvas, [link("b", "a", "lineage")], other);

    expect([...undo().edges.keys()]).toEqual(["b-a"]);
  });
});

test("a node that a tool was still making is restored as planned", () => {
  const params = { made: { tool: "generate_image", key: "k", step: "s" } };
  const canvas = given(create("a", { status: "running", params }), create("b", { status: "running", params }));

  change(canvas, [update("a", { status: "ready" }), remove("b")], { restore: {} })();

  expect([...canvas.nodes.values()].map(({ status }) => status)).toEqual(["planned", "planned"]);
});
