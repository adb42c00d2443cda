import fc from "fast-check";
import { expect, test } from "vitest";
import { align, distribute } from "../../../../projections/editing/align.ts";
import { group } from "../../../../projections/editing/commands.ts";
import { layOut } from "../../../../projections/editing/layout.ts";
import { boundsOf, nearestFreeSpot, overlaps } from "../../../../projections/values/geometry.ts";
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

test("a layout keeps the branches of any tree in their order from top to bottom, without crossings", () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(), fc.nat(5000)), { minLength: 2, maxLength: 20 }), (branches) => {
      const links = branches.map(([parent], index) => [`n${parent % (index + 1)}`, `n${index + 1}`]);
      const canvas = given(
        box("n0", 0, 0),
        ...branches.map(([, y], index) => box(`n${index + 1}`, index, y)),
        ...links.map(([from, to]) => link(from, to)),
      );
      const at = (id) => canvas.nodes.get(id);
      const siblings = () =>
        links.map(([parent]) =>
          links
            .filter(([from]) => from === parent)
            .map(([, to]) => to)
            .sort((a, b) => at(a).y - at(b).y),
        );
      const before = siblings();
      commit(canvas, layOut(canvas, all(canvas)));
      expect(siblings()).toEqual(before);
      const crosses = ([a, b], [c, d]) => at(a).x === at(c).x && (at(a).y - at(c).y) * (at(b).y - at(d).y) < 0;
      expect(links.filter((one) => links.some((other) => crosses(one, other)))).toEqual([]);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test("a layout frees the fixed sides of the links that it rearranges, if the actor may change links", () => {
  const sided = (from, to) => ({
    type: "edge.created",
    data: { ...link(from, to).data, fromSide: "left", toSide: "right" },
  });
  const canvas = given(
    box("root", 900, 0),
    box("g", 0, 0, 400, 200, "group"),
    box("a", 200, 50),
    box("b", 20, 50),
    link("g", "a", "grouping"),
    link("g", "b", "grouping"),
    sided("root", "a"),
    sided("a", "b"),
  );
  canvas.members.set("mover", {
    actor: "mover",
    name: "Mover",
    kind: "agent",
    role: "editor",
    grant: { events: ["node.moved"] },
  });
  expect(new Set(layOut(canvas, all(canvas), "mover").map(({ type }) => type))).toEqual(new Set(["node.moved"]));

  commit(canvas, layOut(canvas, all(canvas)));
  const sides = (id) => [canvas.edges.get(id).fromSide, canvas.edges.get(id).toSide];
  expect([sides("root-a"), sides("a-b")]).toEqual([
    [undefined, undefined],
    ["left", "right"],
  ]);
});

test("a new group takes in every node that its frame encloses, within the actor's grant", () => {
  const canvas = given(box("a", 0, 0), box("between", 200, 0), box("b", 400, 0), box("outside", 200, 500));
  canvas.members.set("narrow", {
    actor: "narrow",
    name: "Narrow",
    kind: "agent",
    role: "editor",
    grant: { nodes: ["a", "b"] },
  });
  const members = (actor) =>
    group(canvas, ["a", "b"], { id: "g", title: "" }, () => "edge", actor).flatMap(({ data }) => data.to ?? []);
  expect([members(undefined), members("narrow")]).toEqual([
    ["a", "b", "between"],
    ["a", "b"],
  ]);
});

test("the nearest free spot covers nothing, and is the wanted one when that is free", () => {
  const place = fc.integer({ min: -500, max: 500 });
  const size = fc.integer({ min: 10, max: 300 });
  const anyBox = fc.record({ x: place, y: place, width: size, height: size });
  fc.assert(
    fc.property(fc.array(anyBox), anyBox, (obstacles, wanted) => {
      const found = { ...wanted, ...nearestFreeSpot(obstacles, wanted) };
      expect(obstacles.filter((obstacle) => overlaps(obstacle, found))).toEqual([]);
      if (!obstacles.some((obstacle) => overlaps(obstacle, wanted))) expect(found).toEqual({ ...wanted });
    }),
    { seed: 1 },
  );
});
