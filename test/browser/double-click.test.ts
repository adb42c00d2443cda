import { expect, test } from "vitest";
import { studio } from "../support/browser.ts";
import { create } from "../support/drafts.ts";
import { call, say, serveWithModel } from "../support/model.ts";
import { ADMIN_TOKEN } from "../support/server.ts";

test("a double click on Forget removes one memory, and not the one that moves up", async () => {
  const world = await studio();
  for (const id of ["one", "two", "three"]) await world.admin.remember(world.id, { id, kind: "decision", text: id });
  const tab = await world.open();
  await tab.button("Agent").click();
  await tab.button("Memory").click();
  const deletions = [];
  tab.page.on("request", (request) => request.method() === "DELETE" && deletions.push(request.url()));
  await tab.slowDoubleClick(tab.button("Forget").first(), () =>
    expect.poll(() => tab.button("Forget").count()).toBe(2),
  );
  await tab.button("Forget").last().click();
  await expect.poll(() => [...world.watcher.confirmed.memories.keys()]).toEqual(["two"]);
  expect(deletions).toHaveLength(2);
});

test("a double click on Approve leaves the next call waiting, and one on Stop does not undo the run", async () => {
  const world = await studio(
    [create("a", { title: "First" }), create("b", { title: "Other", x: 400 })],
    serveWithModel,
  );
  const deleting = (id) => call("delete_nodes", { nodes: [id] });
  world.model.plays([call("read_nodes", { nodes: ["a", "b"] }), deleting("a"), deleting("b"), say("Gone.")]);
  const tab = await world.open({ token: ADMIN_TOKEN });
  await tab.button("Agent").click();
  await tab.page.getByRole("textbox", { name: "Request" }).fill("Tidy up");
  await tab.press("Enter");
  await tab.slowDoubleClick(tab.button("Approve"), () =>
    tab.page.locator(".pending-request").getByText("Other").waitFor(),
  );
  await tab.slowDoubleClick(tab.button("Stop"), () => tab.button("Stop").waitFor({ state: "detached" }));
  await tab.command("add a note");
  await expect.poll(() => world.nodes().map(({ title }) => title)).toEqual(["Other", ""]);
  expect((await world.admin.runs(world.id))[0].undone).toBeFalsy();
});

test("a double click opens a dialog and leaves it open, closes it without adding a note, and zooms twice", async () => {
  const world = await studio();
  const tab = await world.open({ token: ADMIN_TOKEN });
  await tab.slowDoubleClick(tab.button("Share"), () => tab.dialog.waitFor());
  await tab.dialog.getByText("An agent").click();
  await tab.slowDoubleClick(tab.button("Close"), () => tab.dialog.waitFor({ state: "detached" }));
  await tab.slowDoubleClick(tab.button("Zoom in"), () => tab.button(/150%/).waitFor());
  await tab.button(/225%/).waitFor();
  expect(await tab.page.locator(".card").count()).toBe(0);
});
