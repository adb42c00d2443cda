import { expect, test } from "vitest";
import { studio } from "../support/browser.ts";
import { create, lock, remove } from "../support/drafts.ts";
import { gate } from "../support/runs.ts";
import { ADMIN_TOKEN } from "../support/server.ts";

test.each([
  ["deleted", (world) => world.propose([remove("a")]), /has been deleted/],
  ["locked", (world) => world.propose([lock("a")]), /has locked/],
  ["demoted", (world, { actor }) => world.admin.setMember(world.id, actor, { role: "viewer" }), /permission/],
  ["revoked", (world, { actor }) => world.admin.revoke(world.id, actor), /permission/],
])(
  "%s in mid-sentence, a typist goes on in one lasting notice, and no key is lost or runs as a shortcut",
  async (_, interrupt, cause) => {
    const world = await studio([create("a", { text: "Alpha" })]);
    const tab = await world.open();
    const { page } = tab;
    await tab.edit("a");
    await page.keyboard.type(" and");
    await Promise.all([interrupt(world, tab), page.keyboard.type(" so on and so on")]);
    await page.locator(".editor").waitFor({ state: "detached" });
    await page.keyboard.type(" spring");
    const kept = page.getByRole("textbox", { name: "Your words" });
    const texts = () => kept.evaluateAll((all) => all.map(({ value }) => value));
    expect(await texts()).toEqual(["Alpha and so on and so on spring"]);
    expect(await page.getByRole("alert").textContent()).toMatch(cause);
    expect(world.nodes().filter(({ id }) => id !== "a")).toEqual([]);
    await page.reload();
    await expect.poll(texts).toEqual(["Alpha and so on and so on spring"]);
  },
);

test("a dialog asks before it discards typed text or a choice, and not once that has been submitted", async () => {
  const tab = await (await studio()).open({ token: ADMIN_TOKEN });
  const name = tab.dialog.getByRole("textbox", { name: "Name" });
  await tab.button("Share").click();
  await name.fill("Guest");
  await tab.press("Escape");
  await tab.button("Keep editing").click();
  expect(await name.inputValue()).toBe("Guest");
  await tab.page.mouse.click(20, 400);
  await tab.button("Discard").click();
  await expect.poll(() => tab.dialog.count()).toBe(0);

  await tab.button("Share").click();
  await tab.dialog.locator("select[name=role]").selectOption("viewer");
  await tab.press("Escape");
  await tab.button("Keep editing").click();
  await name.fill("Guest");
  await tab.button("Make a link").click();
  await tab.dialog.getByText("shown only this once").waitFor();
  await tab.press("Escape");
  await expect.poll(() => tab.dialog.count()).toBe(0);
});

test("in mid-upload, closing the tab asks first, and leaving the project lets the upload finish", async () => {
  const [world, upload] = [await studio(), gate()];
  const tab = await world.open();
  await tab.page.route("**/assets?*", (route) => upload.pass().then(() => route.continue()));
  await tab.page.mouse.click(600, 400);
  await tab.pasteFiles("late.bin");
  await upload.reached;
  const [question] = await Promise.all([tab.page.waitForEvent("dialog"), tab.page.close({ runBeforeUnload: true })]);
  expect(question.type()).toBe("beforeunload");
  await question.dismiss();

  await tab.page.getByRole("link", { name: "All projects" }).click();
  await tab.page.getByText("Still uploading 1 file").waitFor();
  upload.open();
  await expect.poll(() => world.nodes().map(({ title }) => title)).toEqual(["late.bin"]);
  await tab.page.getByText("Still uploading").waitFor({ state: "detached" });
});
