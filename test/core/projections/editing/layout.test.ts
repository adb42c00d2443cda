import fc from "fast-check";
import { expect, test } from "vitest";
import { align, distribute } from "../../../../projections/editing/align.ts";
import { layOut } from "../../../../projections/editing/layout.ts";
import { boundsOf, overlaps } from "../../../../projections/values/geometry.ts";
import { attempt, commit, given } from "../../../support/canvas.ts";
import { create, link, lock } from "../../../support/drafts.ts";

const box = (id, x, y, width = 100, height = 100, kind = "text") => create(id, { x, y, width, height, kind });
const all = (canvas) => [...canvas.nodes.keys()];
const along = (axis, canvas) => Array.from(canvas.nodes.values(), (node) => node[axis]);
const row = () => given(box("a", 0, 0, 100), box("b", 700, 30, 300), box("c", 150, 60, 200));

test.each([
  [0, [0, 0, 0]],
  [0.5, [450, 350, 400]],
  [1, [900, 700, 800]],
])("aligning at %s of the width changes only x", (at, xs) => {
  const canvas = row();

  commit(canvas, align(canvas, all(canvas), "x", at));

  expect([along("x", canvas), along("y", canvas)]).toEqual([xs, [0, 30, 60]]);
});

test("a group is aligned as a whole, even when its member is selected too", () => {
  const canvas = given(
    box("a", 0, 0),
    box("g", 0, 500, 300, 300, "group"),
    box("m", 20, 540),
    link("g", "m", "grouping"),
  );

  expect(along("y", commit(canvas, align(canvas, all(canvas), "y", 0)))).toEqual([0, 0, 40]);
});

test("distributing makes the gaps equal and keeps the ends", () => {
  const canvas = row();

  expect(along("x", commit(canvas, distribute(canvas, all(canvas), "x")))).toEqual([0, 700, 300]);
});

test("no node, or one, needs no arranging", () => {
  for (const ids of [[], ["b"]]) {
    expect([align(row(), ids, "x", 0.5), distribute(row(), ids, "y"), layOut(row(), ids)]).toEqual([[], [], []]);
  }
});

test("a layout runs from inputs on the left to results on the right, with versions in one column", () => {
  const canvas = given(
    ...["film", "shot", "retake", "brief"].map((id) => box(id, 40, 80)),
    link("brief", "shot", "dependency"),
    link("shot", "retake", "lineage"),
    link("retake", "film", "dependency"),
  );

  const [film, shot, retake, brief] = commit(canvas, layOut(canvas, all(canvas))).nodes.values();

  expect([brief.x < shot.x, shot.x === retake.x, shot.y < retake.y, retake.x < film.x]).toEqual(Array(4).fill(true));
  expect(boundsOf(canvas.nodes.values())).toMatchObject({ x: 40, y: 80 });
});

test("a layout moves a group whole, by its members' edges, and leaves locked nodes", () => {
  const canvas = given(
    box("g", 0, 0, 300, 300, "group"),
    box("member", 20, 40),
    box("source", 900, 0),
    box("pinned", 5000, 5000),
    link("g", "member", "grouping"),
    link("source", "member"),
    lock("pinned"),
  );

  const [g, member, source, pinned] = commit(canvas, layOut(canvas, all(canvas))).nodes.values();

  expect([member.x - g.x, member.y - g.y, source.x < g.x, pinned.x]).toEqual([20, 40, true, 5000]);
});

test("no two nodes overlap after a layout, whatever their sizes and edges", () => {
  const side = fc.constantFrom(0, 1, 80.5, 260, 900);
  const sizes = fc.array(fc.tuple(side, side), { minLength: 2, maxLength: 9 });
  const edges = fc.array(fc.tuple(fc.nat(8), fc.nat(8), fc.constantFrom("reference", "dependency", "lineage")), {
    maxLength: 20,
    size: "max",
  });

  fc.assert(
    fc.property(sizes, edges, (sizes, edges) => {
      const canvas = given(...sizes.map((size, index) => box(`${index}`, 0, 0, ...size)));
      for (const [from, to, relation] of edges) attempt(canvas, [link(`${from}`, `${to}`, relation)]);

      const nodes = [...commit(canvas, layOut(canvas, all(canvas))).nodes.values()];

      expect(nodes.filter((node) => nodes.some((other) => other !== node && overlaps(node, other)))).toEqual([]);
    }),
    { seed: 1, numRuns: 150 },
  );
});

test("a layout of too many nodes is refused with the limit", () => {
  const canvas = given(...Array.from({ length: 501 }, (_, index) => create(`${index}`)));

  expect(() => layOut(canvas, all(canvas))).toThrow(/at most 500 nodes/);
});
