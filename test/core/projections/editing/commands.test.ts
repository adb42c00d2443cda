import { describe, expect, test } from "vitest";
import { emptyCanvas } from "../../../../projections/canvas/canvas.ts";
import { upstream } from "../../../../projections/canvas/graph.ts";
import { fromSnapshot, toSnapshot } from "../../../../projections/canvas/snapshot.ts";
import { bringBack, ClipboardData, copyNodes, extentOf, paste } from "../../../../projections/editing/clipboard.ts";
import { branch, group, move, regroup, select } from "../../../../projections/editing/commands.ts";
import { overlaps } from "../../../../projections/values/geometry.ts";
import { attempt, commit, countingIds, given } from "../../../support/canvas.ts";
import { choose, create, link, lock, move as moveTo, update } from "../../../support/drafts.ts";
import { randomEdits } from "../../../support/random-edits.ts";

const card = (id, x, y, fields) => create(id, { x, y, width: 100, height: 100, ...fields });
const frame = (id, x, y, side) => create(id, { kind: "group", x, y, width: side, height: side });
const holds = (from, to) => link(from, to, "grouping");
const placesIn = ({ nodes }) => Object.fromEntries(Array.from(nodes.values(), ({ id, x, y }) => [id, [x, y]]));
const edgesIn = ({ edges }) =>
  Array.from(edges.values(), ({ from, relation, to }) => `${from} ${relation} ${to}`).sort();

const nested = () =>
  given(
    frame("outer", 0, 0, 1000),
    frame("inner", 50, 50, 400),
    card("a", 100, 100),
    card("b", 600, 600),
    holds("outer", "inner"),
    holds("inner", "a"),
    holds("outer", "b"),
  );

test("a moved group takes its members along at every depth, except what is locked", () => {
  const canvas = commit(nested(), [lock("b")]);

  commit(canvas, move(canvas, [["outer", { x: 10.4, y: 19.6 }]]));

  expect(placesIn(canvas)).toEqual({ outer: [10, 20], inner: [60, 70], a: [110, 120], b: [600, 600] });
});

test("a move that goes nowhere, or of a locked or missing node, drafts nothing", () => {
  const places = Object.entries({ a: { x: 100, y: 100 }, b: { x: 0, y: 0 }, gone: { x: 0, y: 0 } });

  expect(move(commit(nested(), [lock("b")]), places)).toEqual([]);
});

test("a new group encloses its members and takes their place in the group that held them", () => {
  const canvas = nested();

  commit(canvas, group(canvas, ["inner", "a", "b", "b"], { id: "new", title: "New" }, countingIds()));

  expect(canvas.nodes.get("new")).toMatchObject({ kind: "group", title: "New", x: 2, y: 2, width: 746, height: 746 });
  expect(edgesIn(canvas)).toEqual(["inner grouping a", "new grouping b", "new grouping inner", "outer grouping new"]);
});

describe("regrouping", () => {
  const regrouped = (drafts, ids) => {
    const canvas = commit(nested(), drafts);
    return edgesIn(commit(canvas, regroup(canvas, ids, countingIds())));
  };

  test("puts a node in the smallest group around it, or in none", () => {
    expect(regrouped([moveTo("b", 300, 300), moveTo("a", 5000, 0)], ["a", "b", "inner"])).toEqual([
      "inner grouping b",
      "outer grouping inner",
    ]);
  });

  test("never puts a group inside its own member", () => {
    const shrunk = [update("outer", { width: 100, height: 100 }), moveTo("outer", 60, 60)];

    expect(regrouped(shrunk, ["outer"])).toEqual(edgesIn(nested()));
  });
});

test("a branch is a new version with the same inputs, in a free place", () => {
  const canvas = given(
    card("style", -500, 0),
    card("v0", -500, 500),
    card("v1", 0, 0, { text: "Same", prompt: "Old", making: { tool: "brush" } }),
    card("below", 0, 150),
    link("style", "v1", "dependency"),
    link("v0", "v1", "lineage"),
  );

  commit(canvas, branch(canvas, canvas.nodes.get("v1"), { id: "v2", prompt: "New" }, countingIds()));

  const made = canvas.nodes.get("v2");
  expect(made).toMatchObject({ text: "Same", prompt: "New", x: 0, y: 298 });
  expect(made.provenance).not.toHaveProperty("tool");
  expect(edgesIn(canvas).filter((edge) => edge.endsWith("v2"))).toEqual(["style dependency v2", "v1 lineage v2"]);
});

test("a copy or a branch of a running node is planned, since nothing will ever finish it", () => {
  const canvas = given(card("a", 0, 0, { status: "running" }));

  const [copy] = paste(copyNodes(canvas, ["a"]), { x: 0, y: 0 }, countingIds());
  const [version] = branch(canvas, canvas.nodes.get("a"), { id: "b" }, countingIds());

  expect([copy.data.status, version.data.status]).toEqual(["planned", "planned"]);
});

test("selecting a candidate unselects the former one and leaves a rejection alone", () => {
  const canvas = given(
    ...["a", "b", "c"].map((id) => create(id)),
    link("a", "b", "lineage"),
    link("a", "c", "lineage"),
    choose("a", "rejected"),
    choose("b"),
  );

  commit(canvas, select(canvas, "c"));

  expect(Array.from(canvas.nodes.values(), ({ choice }) => choice)).toEqual(["rejected", undefined, "selected"]);
});

test("a clipping holds a group's members and the edges among them, and pastes into another project", () => {
  const source = commit(nested(), [
    link("b", "a"),
    update("a", { text: "Words", readAt: 3, foreign: "{}" }),
    lock("a"),
  ]);
  const clipping = ClipboardData.parse(JSON.parse(JSON.stringify(copyNodes(source, ["inner"]))));

  const target = given(...paste(clipping, { x: 10, y: -10 }, countingIds()));

  expect(extentOf(clipping)).toEqual({ x: 50, y: 50, width: 400, height: 400 });
  expect(placesIn(target)).toEqual({ "new-1": [60, 40], "new-2": [110, 90] });
  expect(edgesIn(target)).toEqual(["new-1 grouping new-2"]);
  const { text, readAt, foreign, lockedBy } = target.nodes.get("new-2");
  expect([text, readAt, foreign, lockedBy]).toEqual(["Words", undefined, undefined, undefined]);
});

test("a clipping names the assets that its nodes show, once each", () => {
  const [canvas, asset] = [emptyCanvas(), { hash: "a".repeat(64), type: "image/png", size: 1 }];
  canvas.assets.set(asset.hash, asset);
  commit(canvas, [card("a", 0, 0, { outputs: [asset.hash] }), card("b", 0, 0, { outputs: [asset.hash] })]);

  expect(copyNodes(canvas, ["a", "b"]).assets).toEqual([asset]);
});

test("bringing work back from a fork overwrites nothing", () => {
  const shared = [card("brief", 0, 0), card("shot", 200, 0, { text: "Old" }), link("brief", "shot", "dependency")];
  const origin = given(...shared, card("since", 400, 0));
  const fork = given(
    ...shared,
    update("shot", { text: "New" }),
    card("sketch", 400, 0),
    card("final", 600, 0),
    card("unwanted", 800, 0),
    link("sketch", "final", "lineage"),
    link("shot", "final"),
  );

  commit(origin, bringBack(fork, origin, ["brief", "shot", "final"], countingIds()).drafts);

  const nodes = [...origin.nodes.values()];
  expect(nodes.map(({ id }) => id)).toEqual(["brief", "shot", "since", "sketch", "final", "new-1"]);
  expect([origin.nodes.get("shot").text, origin.nodes.get("new-1").text]).toEqual(["Old", "New"]);
  expect(upstream(origin, "final").sort()).toEqual(["brief", "new-1", "shot", "sketch"]);
  expect(nodes.filter((node) => nodes.some((other) => other !== node && overlaps(node, other)))).toEqual([]);
});

test("on random canvases, the bridge accepts whatever a gesture drafts", () => {
  for (let seed = 1; seed <= 150; seed++) {
    const [canvas, random, newId] = [emptyCanvas(), randomEdits(seed), countingIds()];
    const wander = (on) => Array.from({ length: 40 }, () => attempt(on, [random.draft(on)]));
    wander(canvas);
    const fork = fromSnapshot(toSnapshot(canvas));
    wander(fork);
    const some = (on = canvas) => [...on.nodes.keys()].filter((_id, index) => index === 0 || random.below(2));

    for (const gesture of [
      () => bringBack(fork, canvas, some(fork), newId).drafts,
      () => regroup(canvas, some(), newId),
      () => group(canvas, some(), { id: newId(), title: "" }, newId),
      () => paste(copyNodes(canvas, some()), { x: 5, y: 5 }, newId),
      () => branch(canvas, canvas.nodes.get(some().at(-1)), { id: newId() }, newId),
      () => select(canvas, some().at(-1)),
      () =>
        move(
          canvas,
          Array.from(some(), (id) => [id, { x: random.below(500), y: 0 }]),
        ),
      () => regroup(canvas, some(), newId),
    ]) {
      expect(() => commit(canvas, gesture()), `seed ${seed}: ${gesture}`).not.toThrow();
    }
  }
});

test("bringing a node back sees a change of colour, and adds nothing the second time", () => {
  const [origin, fork, newId] = [given(create("a")), given(create("a", { color: "2" })), countingIds()];

  commit(origin, bringBack(fork, origin, ["a"], newId).drafts);

  expect([...origin.nodes.values()].map(({ color }) => color)).toEqual([undefined, "2"]);
  expect(bringBack(fork, origin, ["a"], newId).drafts).toEqual([]);
});
