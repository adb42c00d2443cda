import { expect, test } from "vitest";
import { studio } from "../support/browser.ts";
import { create } from "../support/drafts.ts";
import { photo, serveCreative } from "../support/making.ts";

test("a designed slide's card shows its pictures and fonts, and runs none of its scripts", async () => {
  const text = `<h1 style="font-family: Gelasio">Oaks</h1><img src="hill"><img src="data:," onerror="for(;;);">
    <script>for(;;);</script><iframe srcdoc="<script>for(;;);</script>"></iframe><meta http-equiv="refresh" content="0;url=/">`;
  const world = await studio(
    [create("slide", { kind: "slide", x: 600, width: 400, height: 225, text })],
    serveCreative,
  );
  await world.upload("hill", "image", await photo());
  const tab = await world.open();
  const frame = tab.card("slide").frameLocator("iframe");
  await frame.getByRole("heading", { name: "Oaks" }).waitFor();
  const inside = () =>
    frame.locator("body").evaluate(() => ({
      origin,
      picture: document.images[0].naturalWidth,
      fonts: [...document.fonts].filter(({ status }) => status === "loaded").map(({ family }) => family),
    }));
  await expect.poll(inside).toEqual({ origin: "null", picture: 900, fonts: expect.arrayContaining(["Gelasio"]) });
});
