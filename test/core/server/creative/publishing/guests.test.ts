import { expect, test } from "vitest";
import { LIMITS } from "../../../../../schema/limits.ts";
import { comment, remove, update } from "../../../../support/drafts.ts";
import { outsideAgent } from "../../../../support/mcp.ts";
import { commentOn, deckOf, publishPage } from "../../../../support/publishing.ts";
import { canvasOf } from "../../../../support/runs.ts";
import { serve } from "../../../../support/server.ts";

async function serveReview() {
  const world = await serve();
  await world.propose(deckOf("Plan", { text: "One" }, { text: "Two" }));
  const ask = () => world.admin.publications.create(world.id, { node: "deck", comments: true });
  const comments = async () => [...(await canvasOf(world)).comments.values()];
  return Object.assign(world, { ask, comments, review: await ask() });
}

const seenThrough = async ({ url }) => (await fetch(`${url}comments`)).json();
const textsIn = ({ threads }) => threads.map(({ comments }) => comments.map(({ text }) => text));

test("a guest's comment lands on its slide, and makes no member", async () => {
  const world = await serveReview();
  const members = await world.admin.members(world.id);
  const pin = { part: 2, region: { x: 0.1, y: 0.2, width: 0.3, height: 0.4 } };

  await commentOn(world.review, { pin });
  await world.propose([remove("slide2")]);
  await commentOn(world.review, { pin });

  const made = { pin: { ...pin, version: world.review.version }, guest: { name: "Client" } };
  expect(await world.comments()).toMatchObject([
    { node: "slide2", ...made },
    { node: "deck", ...made },
  ]);
  expect(await world.admin.members(world.id)).toEqual(members);
});

test("guests see the threads of their link, with people's replies and not agents'", async () => {
  const world = await serveReview();
  const other = await world.ask();
  const [{ id: thread }] = (await commentOn(world.review, { text: "Bigger" })).threads;
  const [{ id: theirs }] = (await commentOn(other, { text: "Smaller" })).threads;
  const resolve = { type: "comment.resolved", data: { id: thread, resolved: true } };
  await world.propose([comment("inside", "deck"), comment("reply", "deck", { thread, text: "Done" }), resolve]);
  await world.propose(
    [comment("told", "deck", { thread })],
    await world.invite({ kind: "agent" }).then(({ token }) => ({ token })),
  );

  const seen = await commentOn(world.review, { thread, text: "Not yet" });

  expect(textsIn(seen)).toEqual([["Bigger", "Done", "Not yet"]]);
  expect(seen.threads[0].resolved).toBe(false);
  expect(JSON.stringify(seen)).not.toMatch(/admin/i);
  for (const closed of ["inside", theirs]) expect((await commentOn(world.review, { thread: closed })).status).toBe(404);
  const forged = comment("forged", "deck", { guest: { publication: world.review.id, name: "Client" } });
  expect(await world.propose([forged])).toMatchObject({ code: "invalid" });
});

test("a verdict is for one version, and reaches the agent at work on it", async () => {
  const world = await serveReview();
  const agent = await outsideAgent(world);
  const { run } = await agent.use("begin_task", { request: "Polish" });
  await agent.use("read_nodes", { nodes: ["deck"] });
  await agent.use("update_node", { node: "deck", title: "Better plan" });

  await commentOn(world.review, { pin: { part: 1 } });
  await commentOn(world.review, { verdict: "changes", text: "Shorter" });
  await commentOn(world.review, { verdict: "approved", text: "", name: "client" });

  expect((await world.admin.run(world.id, run)).feedback).toMatchObject([
    { node: "slide1" },
    { node: "deck", verdict: "fail", text: "Shorter" },
    { node: "deck", verdict: "pass" },
  ]);
  const { result } = await agent.use("read_nodes", { nodes: ["deck"] });
  expect(result.nodes[0].comments[1]).toMatchObject({ by: "Guest: client", verdict: "approved" });
  expect((await seenThrough(world.review)).verdicts).toEqual([{ guest: "client", verdict: "approved" }]);

  await world.propose([update("slide1", { text: "Changed" })]);
  const updated = await world.admin.publications.update(world.id, world.review.id, { version: "latest" });
  expect(updated.verdicts).toEqual([]);
  expect(await commentOn(world.review, { verdict: "approved" })).toMatchObject({ status: 409 });
});

test("bad comments, and any on a link without comments, are refused", async () => {
  const world = await serveReview();
  const bad = [
    { name: " " },
    { name: "a\u202Eb" },
    { text: " " },
    { pin: { part: 3 } },
    { node: "slide1" },
    { verdict: "approved", pin: { part: 1 } },
  ];
  for (const fields of bad) expect([fields, (await commentOn(world.review, fields)).status]).toEqual([fields, 400]);
  for (const length of [LIMITS.guestCommentLength + 1, 200_000])
    expect((await commentOn(world.review, { text: "x".repeat(length) })).status).toBe(413);
  const closed = await publishPage(world);
  expect([(await commentOn(closed)).status, (await seenThrough(closed)).status]).toEqual([403, 403]);
  expect(await world.comments()).toEqual([]);
});

test("a guest is rate limited, and so is the link whatever names are given", async () => {
  const world = await serveReview();
  const post = (count, nameOf) =>
    Promise.all(Array.from({ length: count }, (_, index) => commentOn(world.review, { name: nameOf(index) })));

  await post(LIMITS.commentsPerGuestPerMinute + 3, () => "Client");
  expect(await world.comments()).toHaveLength(LIMITS.commentsPerGuestPerMinute);
  const replies = await post(LIMITS.commentsPerLinkPerMinute, (index) => `Guest ${index}`);

  expect(await world.comments()).toHaveLength(LIMITS.commentsPerLinkPerMinute);
  expect(new Set(replies.map(({ status }) => status))).toEqual(new Set([201, 429]));
  expect((await commentOn(await world.ask())).status).toBe(201);
});
