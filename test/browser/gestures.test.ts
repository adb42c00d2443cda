import { expect, test } from "vitest";
import { centre, studio } from "../support/browser.ts";
import { create, link, remove } from "../support/drafts.ts";

const below = async (tab, id) => {
  const { x, y } = centre(await tab.card(id).boundingBox());
  return { x, y: y + 120 };
};

test("a held arrow key is one event and one undo", async () => {
  const world = await studio([create("a")]);
  const tab = await world.open();
  const head = (await world.log()).length;
  await tab.select("a");
  for (let repeat = 0; repeat < 10; repeat++) await tab.page.keyboard.down("ArrowRight");
  await tab.page.keyboard.up("ArrowRight");
  await expect.poll(() => world.node("a").x).toBe(40);
  expect(await world.log()).toHaveLength(head + 1);
  await tab.press("Control+z");
  await expect.poll(() => world.node("a").x).toBe(0);
});

test("Escape cancels a drag", async () => {
  const world = await studio([create("a")]);
  const tab = await world.open();
  await tab.drag("a", await below(tab, "a"), { release: false });
  await tab.press("Escape");
  await tab.page.mouse.up();
  await tab.select("a");
  await tab.press("ArrowRight");
  await expect.poll(() => world.node("a")).toMatchObject({ x: 4, y: 0 });
});

test("zoomed far out, a selected node is dragged and not resized", async () => {
  const world = await studio([create("a"), create("b", { x: 40_000 })]);
  const tab = await world.open();
  await tab.select("a");
  await tab.drag("a", await below(tab, "a"));
  await expect.poll(() => world.node("a").y).toBeGreaterThan(1_000);
});

test("Space and the hand tool pan from on top of a node, and leave it alone", async () => {
  const world = await studio([create("a")]);
  const tab = await world.open();
  const top = async () => (await tab.card("a").boundingBox()).y;
  const start = await top();
  await tab.page.keyboard.down("Space");
  await tab.drag("a", await below(tab, "a"));
  await tab.page.keyboard.up("Space");
  await tab.press("h");
  await tab.drag("a", await below(tab, "a"));
  const { x, y } = centre(await tab.card("a").boundingBox());
  await tab.page.mouse.dblclick(x, y);
  await tab.saved();
  expect(await top()).toBeCloseTo(start + 240, 0);
  expect(await tab.page.locator(".card[data-selected]").count()).toBe(0);
  expect(world.nodes()).toMatchObject([{ y: 0 }]);
});

test("a selected page can be dragged, and its dialog does not return after someone deletes it", async () => {
  const world = await studio([create("a", { kind: "page", text: "<h1>Hello</h1>" }), create("b", { x: 700 })]);
  const tab = await world.open();
  await tab.card("a").locator("iframe").waitFor();
  await tab.select("a");
  await tab.drag("a", await below(tab, "a"));
  await expect.poll(() => world.node("a").y).toBeGreaterThan(80);
  await tab.press("o");
  await tab.dialog.waitFor();
  await world.propose([remove("a")]);
  await tab.dialog.waitFor({ state: "detached" });
  await tab.select("b");
  await tab.press("Delete");
  await expect.poll(() => world.nodes()).toEqual([]);
});

test("more nodes than a proposal holds are deleted at once, and come back with their links", async () => {
  const world = await studio();
  const ids = Array.from({ length: 5_100 }, (_, index) => `n${index}`);
  const drafts = [
    ...ids.map((id, index) => create(id, { x: (index % 80) * 300, y: Math.floor(index / 80) * 200 })),
    ...ids.slice(1, 500).map((id) => link("n0", id)),
  ];
  for (const part of [drafts.slice(0, 3_000), drafts.slice(3_000)]) await world.propose(part);
  const tab = await world.open();
  const counts = () => [world.nodes().length, world.edges().length];
  await expect.poll(counts).toEqual([5_100, 499]);
  await tab.press("Control+a", "Delete");
  await expect.poll(counts).toEqual([0, 0]);
  await tab.press("Control+z");
  await expect.poll(counts).toEqual([5_100, 499]);
});

test("a member whose grant names some nodes is offered no change to the others", async () => {
  const world = await studio([create("mine"), create("theirs", { x: 400 })]);
  const tab = await world.open({ grant: { nodes: ["mine"] } });
  await tab.select("theirs");
  await tab.button("Comment").waitFor();
  expect(await tab.button("Edit the text").count()).toBe(0);
  await tab.press("Control+a", "Delete");
  await expect.poll(() => world.nodes()).toMatchObject([{ id: "theirs" }]);
});

test("Escape cancels a resize", async () => {
  const world = await studio([create("a")]);
  const tab = await world.open();
  const { width } = world.node("a");
  await tab.select("a");
  const before = await tab.card("a").boundingBox();
  const corner = { x: before.x + before.width, y: before.y + before.height };
  await tab.drag(corner, { x: corner.x + 80, y: corner.y + 40 }, { release: false });
  await tab.press("Escape");
  await tab.page.mouse.move(corner.x + 90, corner.y + 50);
  await tab.page.mouse.up();
  await tab.select("a");
  await tab.press("ArrowRight");
  await expect.poll(() => world.node("a")).toMatchObject({ x: 4, width });
  expect((await tab.card("a").boundingBox()).width).toBe(before.width);
});

test("a drag ends when someone deletes the node under the pointer", async () => {
  const world = await studio([create("a"), create("b", { x: 500 })]);
  const tab = await world.open();
  await tab.select("a", "b");
  const { x, y } = await below(tab, "a");
  await tab.drag("a", { x, y }, { release: false });
  await world.propose([remove("a")]);
  await tab.card("a").waitFor({ state: "detached" });
  await tab.page.mouse.move(x, y + 10);
  await tab.page.mouse.up();
  await tab.page.getByRole("toolbar", { name: "Selection" }).waitFor();
  await expect.poll(() => world.node("b").y).toBeGreaterThan(80);
});
