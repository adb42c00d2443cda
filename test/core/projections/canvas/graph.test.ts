import { expect, test } from "vitest";
import { downstream, inputsOf, upstream, versions } from "../../../../projections/canvas/graph.ts";
import { staleNodes } from "../../../../projections/canvas/stale.ts";
import { commit, given } from "../../../support/canvas.ts";
import { choose, create, link, move, update } from "../../../support/drafts.ts";

const nodes = (...ids) => ids.map((id) => create(id));
const staleIn = (canvas) => Object.fromEntries(staleNodes(canvas));

const pipeline = () =>
  given(
    create("brief", { text: "Dusk", params: { mood: ["calm"], constructor: {} } }),
    ...nodes("shot", "film", "note"),
    link("brief", "shot", "dependency"),
    link("shot", "film", "dependency"),
    link("brief", "note"),
  );

test("upstream and downstream are nearest first, pass over groups, and end in a ring", () => {
  const canvas = commit(pipeline(), [create("g"), link("g", "shot", "grouping"), link("film", "brief")]);

  expect(upstream(canvas, "film")).toEqual(["shot", "brief"]);
  expect(downstream(canvas, "brief")).toEqual(["shot", "note", "film"]);
  expect(downstream(canvas, "brief", ["dependency"])).toEqual(["shot", "film"]);
});

test("versions are the whole family, oldest first, from any member", () => {
  const canvas = given(
    ...nodes("v1", "v2", "v3", "other"),
    link("v1", "v3", "lineage"),
    link("v1", "v2", "lineage"),
    link("v1", "other"),
  );

  expect(versions(canvas, "v3").map(({ id }) => id)).toEqual(["v1", "v2", "v3"]);
});

test("inputs come in their stated order, and then as they were linked", () => {
  const ordered = (from, order) => ({ ...link(from, "out"), data: { ...link(from, "out").data, order } });
  const canvas = given(
    ...nodes("a", "b", "c", "d", "out"),
    link("d", "out"),
    link("a", "out"),
    ordered("b", 2),
    ordered("c", 1),
  );

  expect(inputsOf(canvas, "out").map(({ from }) => from)).toEqual(["c", "b", "d", "a"]);
});

test("a changed input makes what depends on it stale, all the way down, but not what refers to it", () => {
  expect(staleIn(commit(pipeline(), [update("brief", { text: "Dawn" })]))).toEqual({
    shot: { reason: "changed", input: "brief" },
    film: { reason: "inherited", input: "shot" },
  });
});

test.each([
  ["a move", move("brief", 9, 9)],
  ["a new colour and size", update("brief", { color: "2", width: 99 })],
  ["the same text again", update("brief", { text: "Dusk" })],
  ["the same params again", update("brief", { params: { constructor: {}, mood: ["calm"] } })],
  ["clearing what was never set", update("brief", { prompt: null })],
])("%s makes nothing stale", (_name, draft) => {
  expect(staleIn(commit(pipeline(), [draft]))).toEqual({});
});

test("a result whose input changed while it was being made lands as stale, until it is made again", () => {
  const canvas = pipeline();
  const readAt = canvas.seq;
  commit(canvas, [update("brief", { text: "Dawn" }), update("shot", { text: "Made from dusk", readAt })]);
  expect(staleIn(canvas).shot).toEqual({ reason: "changed", input: "brief" });

  commit(canvas, [update("shot", { text: "Made from dawn", readAt: canvas.seq })]);

  expect(staleIn(canvas)).toEqual({ film: { reason: "changed", input: "shot" } });
});

test("selecting another candidate makes the consumers of the first stale, and the later selection stands", () => {
  const canvas = commit(pipeline(), [create("retake"), link("shot", "retake", "lineage"), choose("retake")]);
  expect(staleIn(canvas)).toEqual({ film: { reason: "replaced", input: "shot" } });

  expect(staleIn(commit(canvas, [choose("shot")]))).toEqual({});
});
