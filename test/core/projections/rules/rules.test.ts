import { describe, expect, test } from "vitest";
import { attempt, commit, given, stateOf } from "../../../support/canvas.ts";
import { choose, comment, create, link, lock, move, remove, unlink, unlock, update } from "../../../support/drafts.ts";

const relate = (id, relation) => ({ type: "edge.updated", data: { id, relation } });
const uncomment = (id) => ({ type: "comment.deleted", data: { id } });
const checkpoint = (id, seq) => ({ type: "checkpoint.created", data: { id, name: "Draft", seq } });
const outcome = (result) => result.code ?? "accepted";
const abc = () => given(create("a"), create("b"), create("c"));

test.each([
  ["a duplicate node", [create("a")], /"a" already exists/],
  ["a move of a missing node", [move("z", 1, 1)], /"z" does not exist/],
  ["an update after a deletion", [remove("a"), update("a", { title: "Late" })], /"a" does not exist/],
  ["a duplicate edge", [link("a", "b"), link("a", "b")], /"a-b" already exists/],
  ["an edge from nowhere", [link("z", "a")], /"z" does not exist/],
  ["an edge to nowhere", [link("a", "z")], /"z" does not exist/],
  ["the deletion of a missing edge", [unlink("z")], /"z" does not exist/],
  [
    "a new relation that closes a cycle",
    [link("a", "b", "lineage"), link("b", "a"), relate("b-a", "lineage")],
    /cycle/,
  ],
  ["a move of a locked node", [lock("a"), move("a", 1, 1)], /locked/],
  ["an update of a locked node", [lock("a"), update("a", { text: "x" })], /locked/],
  ["the deletion of a locked node", [lock("a"), remove("a")], /locked/],
  ["an output that was never uploaded", [update("a", { outputs: ["0".repeat(64)] })], /Upload it first/],
  ["inputs read in the future", [update("a", { readAt: 99 })], /readAt is 99/],
  ["a checkpoint in the future", [checkpoint("k", 99)], /seq is 99/],
  ["a comment on a missing node", [comment("k", "z")], /"z" does not exist/],
  ["a reply on another node", [comment("k", "a"), comment("r", "b", { thread: "k" })], /No thread/],
])("%s is a conflict, and changes nothing", (_name, events, cause) => {
  const canvas = abc();

  expect(attempt(canvas, events)).toEqual({ code: "conflict", detail: expect.stringMatching(cause) });
  expect(stateOf(canvas)).toEqual(stateOf(abc()));
});

test.each([
  ["reference", "accepted"],
  ["continuation", "accepted"],
  ["lineage", "conflict"],
  ["dependency", "conflict"],
  ["grouping", "conflict"],
])("a ring of %s edges: %s", (relation, expected) => {
  const ring = [link("a", "b", relation), link("b", "c", relation), link("c", "a", relation)];

  expect([attempt(abc(), ring), attempt(abc(), [link("a", "a", relation)])].map(outcome)).toEqual([expected, expected]);
});

test("a refused cycle names its ends", () => {
  const { detail } = attempt(abc(), [link("a", "b", "lineage"), link("b", "a", "lineage")]);

  expect(detail).toContain('from "b" to "a"');
});

test("a ring of mixed relations is no cycle", () => {
  expect(outcome(attempt(abc(), [link("a", "b", "lineage"), link("b", "a", "dependency")]))).toBe("accepted");
});

test.each([
  ["out of", (leaf) => link("hub", leaf, "dependency")],
  ["into", (leaf) => link(leaf, "hub", "dependency")],
])("an edge %s a hub is checked without reading the hub's other edges", (_name, spoke) => {
  const leaves = Array.from({ length: 200 }, (_, index) => `leaf${index}`);
  const canvas = given(create("hub"), create("new"), ...leaves.flatMap((leaf) => [create(leaf), spoke(leaf)]));
  let reads = 0;
  const get = canvas.edges.get.bind(canvas.edges);
  canvas.edges.get = (id) => ++reads && get(id);

  commit(canvas, [spoke("new")]);

  expect(reads).toBeLessThan(10);
});

test("a deleted node takes its edges along, and leaves the others", () => {
  const canvas = commit(abc(), [link("a", "b"), link("c", "a"), link("a", "a"), link("b", "c"), remove("a")]);

  expect([...canvas.edges.keys()]).toEqual(["b-c"]);
  expect(Object.fromEntries(canvas.links)).toEqual({ b: ["b-c"], c: ["b-c"] });
});

test("null clears a field, and an absent field stays", () => {
  const node = given(create("a", { color: "1", url: "u" }), update("a", { color: null })).nodes.get("a");

  expect(node).toMatchObject({ url: "u", status: "ready" });
  expect(node).not.toHaveProperty("color");
});

test("ids that are names of built-in properties are ordinary ids", () => {
  const canvas = given(
    create("constructor"),
    create("toString"),
    link("constructor", "toString", "lineage", "valueOf"),
  );

  expect([[...canvas.nodes.keys()], [...canvas.edges.keys()]]).toEqual([["constructor", "toString"], ["valueOf"]]);
});

describe("basedOn", () => {
  const after = (theirs, mine) => {
    const canvas = commit(abc(), theirs, { actor: "other" });
    return outcome(attempt(canvas, mine, { basedOn: 3 }));
  };
  const retitle = update("a", { title: "Mine" });

  test.each([
    ["an update", [update("a", { color: "1" })]],
    ["a choice", [choose("a")]],
    ["a deletion and a new node of that id", [remove("a"), create("a")]],
  ])("protects %s that the author has not seen", (_name, theirs) => {
    expect([retitle, remove("a"), choose("a", "rejected")].map((mine) => after(theirs, [mine]))).toEqual(
      Array(3).fill("conflict"),
    );
  });

  test("leaves position, size, comments and other nodes out of it, on both sides", () => {
    const harmless = [move("a", 1, 1), update("a", { width: 10, height: 10 }), comment("k", "a")];

    expect(after([...harmless, update("b", { title: "Theirs" })], [retitle])).toBe("accepted");
    expect(after([update("a", { title: "Theirs" })], harmless)).toBe("accepted");
  });

  test("passes one's own later changes, which do not hide another's", () => {
    expect(outcome(attempt(commit(abc(), [retitle]), [retitle], { basedOn: 3 }))).toBe("accepted");

    const canvas = commit(commit(abc(), [retitle], { actor: "other" }), [retitle]);
    expect([3, 4].map((basedOn) => outcome(attempt(canvas, [retitle], { basedOn })))).toEqual(["conflict", "accepted"]);
  });

  test("cannot lie in the future", () => {
    expect(attempt(abc(), [retitle], { basedOn: 4 }).detail).toMatch(/basedOn is 4/);
  });

  test("is required of an agent that updates or deletes", () => {
    const outcomes = [retitle, remove("a"), move("a", 1, 1)].map((mine) => attempt(abc(), [mine], { kind: "agent" }));

    expect(outcomes.map(outcome)).toEqual(["invalid", "invalid", "accepted"]);
  });
});

describe("a grant", () => {
  const scoped = { actor: "scoped", grant: { nodes: ["a"] } };

  test.each([
    ["change its nodes", [move("a", 1, 1), remove("a")], "accepted"],
    ["change what it creates", [create("n"), update("n", { title: "New" }), link("a", "n")], "accepted"],
    ["cite another node as an input", [link("b", "a")], "accepted"],
    ["move another node", [move("b", 1, 1)], "forbidden"],
    ["lock another node", [lock("b")], "forbidden"],
    ["give another node an input", [link("a", "b")], "forbidden"],
    ["remove another node's input", [unlink("b-c")], "forbidden"],
    ["join another's group", [link("b", "a", "grouping")], "forbidden"],
    ["join another's group by changing a relation", [link("b", "a"), relate("b-a", "grouping")], "forbidden"],
    ["rename the project", [{ type: "project.renamed", data: { name: "Mine" } }], "forbidden"],
  ])("limited to some nodes, asked to %s", (_name, events, expected) => {
    expect(outcome(attempt(commit(abc(), [link("b", "c")]), events, scoped))).toBe(expected);
  });

  test("with an empty list allows nothing, not everything", () => {
    for (const grant of [{ events: [] }, { nodes: [] }]) {
      expect(outcome(attempt(abc(), [move("a", 1, 1)], { actor: "scoped", grant }))).toBe("forbidden");
    }
  });

  test("lets an agent lift only its own lock", () => {
    const agent = { actor: "agent", kind: "agent" };
    const canvas = commit(commit(abc(), [lock("a")]), [lock("b")], agent);

    expect(["a", "b"].map((id) => outcome(attempt(canvas, [unlock(id)], agent)))).toEqual(["forbidden", "accepted"]);
  });

  test("lets only its author or an owner delete a comment", () => {
    const deletedBy = (who) => outcome(attempt(commit(abc(), [comment("k", "a")]), [uncomment("k")], who));

    expect([{}, { actor: "other" }, { actor: "other", role: "owner" }].map(deletedBy)).toEqual([
      "accepted",
      "forbidden",
      "accepted",
    ]);
  });
});
