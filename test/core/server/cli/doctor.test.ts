import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli } from "../../../support/cli.ts";
import { scratchFolder } from "../../../support/server.ts";

test("doctor names what would enable each missing tool, from the environment and the settings file", async () => {
  const data = scratchFolder();
  writeFileSync(join(data, "agents.yaml"), "web: { search: 'http://127.0.0.1:1' }");
  const { code, stdout } = await cli(["doctor", "--data", data], { PATH: data, ARK_API_KEY: "the-key" });
  expect(code).toBe(0);
  expect(stdout.split("Left out")[0]).toMatch(/generate_video[\s\S]*search_web/);
  expect(stdout).toMatch(/Left out: make_clip, cut_film[\w,\s]+Install ffmpeg/);
  expect(stdout).toMatch(/Left out: generate_image\s+Set OPENAI_API_KEY/);
  expect(stdout).not.toContain("the-key");
});
