import { expect, test } from "vitest";
import { newContext, studio } from "../support/browser.ts";
import { networkTo } from "../support/client-network.ts";
import { create, lock, remove } from "../support/drafts.ts";

const NOTE = [create("a", { text: "Alpha" })];
const badge = ({ page }) => page.locator(".sync").textContent();
const typesSince = async (world, head) => (await world.log()).slice(head).map(({ type }) => type);

async function wired(drafts = NOTE) {
  const world = await studio(drafts);
  const [network, context, { token, actor }] = [await networkTo(world), await newContext(), await world.invite()];
  const open = () => world.open({ token, context, via: network.url });
  return { world, network, open, actor, head: (await world.log()).length };
}

test("offline changes are counted, survive closing the tab, and are saved once when two tabs reopen", async () => {
  const { world, network, open, head } = await wired();
  const tab = await open();
  await tab.select("a");
  network.cut();
  await tab.press("Shift+ArrowDown", "Control+d");
  await expect.poll(() => badge(tab)).toContain("Offline · 2 changes waiting");
  await tab.page.close();

  network.restore();
  const tabs = await Promise.all([open(), open()]);
  for (const { page, saved } of tabs) {
    await expect.poll(() => page.locator(".card").count()).toBe(2);
    await saved();
  }
  expect(await typesSince(world, head)).toEqual(["node.moved", "node.created"]);
});

test("a change whose receipt was lost lands once", async () => {
  const { world, network, open, head } = await wired();
  const tab = await open();
  await tab.select("a");
  network.dropReplies();
  await tab.press("Control+d");
  await expect.poll(() => world.nodes().length).toBe(2);
  network.cut();
  network.restore();
  await tab.saved();
  expect(await typesSince(world, head)).toEqual(["node.created"]);
});

test("typing goes on through a server restart, and nothing doubles", async () => {
  const world = await studio(NOTE);
  const tab = await world.open();
  await tab.edit("a");
  await tab.page.keyboard.type(" before");
  await world.stop();
  await tab.page.keyboard.type(" during");
  await expect.poll(() => badge(tab)).toContain("Offline");
  await world.start();
  await tab.page.keyboard.type(" after");
  await expect.poll(() => world.node("a").text).toBe("Alpha before during after");
  expect(await tab.page.locator(".cm-content").textContent()).toBe("Alpha before during after");
});

test.each([
  ["deleted", remove("a")],
  ["locked", lock("a")],
])("words typed offline in a node that was %s are kept, even across a reload", async (_, rival) => {
  const { world, network, open } = await wired();
  const tab = await open();
  await tab.edit("a");
  network.cut();
  await tab.page.keyboard.type(" and a hard-won sentence");
  await world.propose([rival]);
  network.restore();
  const words = tab.page.getByRole("textbox", { name: "Your words" });
  await expect.poll(() => words.inputValue()).toBe("Alpha and a hard-won sentence");
  expect(await tab.page.getByRole("alert").textContent()).toContain("taken back");
  expect(await tab.page.locator(".card", { hasText: "hard-won" }).count()).toBe(0);
  await tab.page.reload();
  expect(await words.inputValue()).toBe("Alpha and a hard-won sentence");
});

test("someone revoked while offline is told so, and can still copy what they typed", async () => {
  const { world, network, open, actor } = await wired();
  const tab = await open();
  await tab.edit("a");
  network.cut();
  await tab.page.keyboard.type(" unsent");
  await world.admin.revoke(world.id, actor);
  network.restore();
  await expect.poll(() => badge(tab)).toMatch(/No access · \d+ changes? waiting/);
  expect(await tab.card("a").textContent()).toContain("Alpha unsent");
  expect(await tab.button("Add a note").count()).toBe(0);
});

test("offline before any lazy module has loaded, notes can be typed, and panels open once the network is back", async () => {
  const { world, network, open } = await wired([]);
  const tab = await open();
  network.cut();
  await tab.page.keyboard.type("nWritten offline");
  await tab.press("Escape", "Shift+H");
  await tab.page.getByRole("alert").getByText("cannot be reached").waitFor();
  network.restore();
  await expect.poll(() => world.nodes()[0]?.text).toBe("Written offline");
  await tab.press("Shift+H");
  await tab.page.getByRole("list", { name: "Activity" }).waitFor();
});

test("a tab from an older build asks for a reload", async () => {
  const tab = await (await studio()).open();
  await tab.page.route("**/static/*", (route) => route.fulfill({ status: 404 }));
  await tab.press("?");
  await tab.page.getByRole("alert").getByText("reload the page").waitFor();
});

test("with the browser's storage full, a link signs in and a comment lands", async () => {
  const [world, context] = [await studio(NOTE), await newContext()];
  await context.addInitScript(() => {
    for (let size = 2 ** 22; size >= 1; size /= 2) {
      try {
        localStorage.setItem(String(size), "x".repeat(size));
      } catch {}
    }
  });
  const tab = await world.open({ context });
  await tab.select("a");
  await tab.press("c");
  await tab.answer("Still here");
  await tab.page.getByText("storage is full").waitFor();
  await expect.poll(() => [...world.watcher.confirmed.comments.values()]).toMatchObject([{ text: "Still here" }]);
});

test("a change to a brand does not overwrite one that has not arrived yet", async () => {
  const { world, network, open } = await wired([create("a", { title: "Acme", params: { brand: {} } })]);
  const tab = await open();
  await tab.card("a").locator(".brand-card").dblclick();
  const colour = tab.dialog.getByLabel("Main colour", { exact: true });
  await colour.waitFor();
  network.cut();
  await world.propose([{ type: "node.updated", data: { id: "a", params: { brand: { footer: "Acme Ltd" } } } }]);
  await colour.fill("5B21B6");
  await tab.press("Enter");
  network.restore();
  await tab.page.getByText("Someone else changed").waitFor();
  expect(world.node("a").params.brand).toEqual({ footer: "Acme Ltd" });
});
