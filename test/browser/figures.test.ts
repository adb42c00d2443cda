import { expect, test } from "vitest";
import { studio } from "../support/browser.ts";
import { create, update } from "../support/drafts.ts";

const fence = (info, body) => `\`\`\`${info}\n${body}\n\`\`\``;
const SIZE = { width: 380, height: 330 };

test("notes and slides draw formulas, charts and diagrams, whose code loads only when one is there", async () => {
  const world = await studio();
  await world.propose([
    create("prices", { text: "From $5 and $10: 10<sup>3</sup> litres of H<sub>2</sub>O, not `<sup>1</sup>`", ...SIZE }),
  ]);
  const { page } = await world.open();
  const card = (id) => page.locator(`[data-id="${id}"] .card-body`);
  await expect.poll(() => card("prices").locator("sup, sub").allTextContents()).toEqual(["3", "2"]);
  expect(await card("prices").textContent()).toContain("From $5 and $10");
  const loaded = () =>
    page.evaluate(() =>
      performance
        .getEntriesByType("resource")
        .map(({ name }) => name)
        .join(),
    );
  expect(await loaded()).not.toMatch(/note-figures|diagram-shapes/);

  await world.propose([
    update("prices", { text: "For $5 and $10, $a*b*c$ is\n\n$$\n\\frac{1}{2}\n- x\n$$\n\nand $\\nosuch$" }),
    create("chart", {
      x: 400,
      ...SIZE,
      text: fence('chart area y-title="Crates <b>"', "Shop,Sales,Remark\nNorth,1,a\nSouth,3,b"),
    }),
    create("diagram", {
      y: 360,
      ...SIZE,
      text: `${fence("mermaid", "sequenceDiagram\nAnn->>Shop: Order")}\n${fence("mermaid", "graph TD; A[f(x)]")}`,
    }),
    create("slide", {
      kind: "slide",
      title: "Flow",
      x: 400,
      y: 360,
      text: fence("mermaid", "stateDiagram\nBud --> Fruit"),
    }),
  ]);
  const formulas = () =>
    card("prices")
      .locator("svg.math")
      .evaluateAll((all) => all.map(({ ariaLabel }) => ariaLabel));
  await expect.poll(formulas).toEqual(["a*b*c", "\\frac{1}{2} - x"]);
  expect(await card("prices").textContent()).toMatch(/For \$5 and \$10.*\$\\nosuch\$/s);
  expect(await card("chart").locator("svg text").allTextContents()).toContain("Crates <b>");
  expect(await card("chart").textContent()).toContain('"Remark" (a, b) was left out');
  await expect.poll(() => card("diagram").locator("svg text").allTextContents()).toEqual(["Ann", "Shop", "Order"]);
  await expect.poll(() => card("diagram").textContent()).toContain("put it in quotes");
  await expect.poll(() => card("slide").locator("svg text").allTextContents()).toContain("Fruit");
});
