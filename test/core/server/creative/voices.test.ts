import { expect, test } from "vitest";
import { piecesOf } from "../../../../server/creative/voices/speak.ts";
import { create } from "../../../support/drafts.ts";
import { serveCreative } from "../../../support/making.ts";
import { silence } from "../../../support/media.ts";
import { press } from "../../../support/runs.ts";

test("a long speech is spoken in pieces that the model does not cut short, and no word is lost", () => {
  const text = `${"A short sentence. ".repeat(40)}${"and on ".repeat(200)}${"1987654 ".repeat(30)}`.trim();
  const pieces = piecesOf(text);
  expect(pieces.join(" ")).toBe(text);
  expect(Math.max(...pieces.map((piece) => piece.replace(/\d/g, "0123456789").length))).toBeLessThanOrEqual(300);
});

test("a script's directions become a shot's params, and a sound that the canvas lacks is named", async () => {
  const world = await serveCreative();
  await world.upload("slam", "audio", silence(1), "door-slam-02.wav");
  await world.upload("bell", "audio", silence(2), "door bell.wav");
  await world.put(create("script", { text: "## Hall\nSFX: The door slams.\nSFX: thunder\nANNA: Who is there?" }));
  const { outputs, warnings } = await press(world, "plan_shots", { script: "script" });
  const { text, params } = await world.node(outputs[0]);
  expect({ text, params }).toEqual({
    text: "Who is there?",
    params: { speaker: "ANNA", voice: "female-1", sounds: [{ node: "slam" }] },
  });
  expect(warnings).toMatchObject([{ code: "missing-file", detail: expect.stringContaining("thunder") }]);
});
