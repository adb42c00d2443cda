import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { expect, onTestFinished } from "vitest";
import { create } from "../support/drafts.ts";

/** Runs the compiled `embed` example in `cwd`, with the compiled plugin example in its `agents.yaml`. */
export async function tryExamples(cwd, PATH) {
  mkdirSync(join(cwd, "embedded"));
  writeFileSync(join(cwd, "embedded/agents.yaml"), "plugins: [../reading-time-plugin.mjs]");
  const site = spawn("node", ["embed.mjs", "embedded", "0"], {
    cwd,
    env: { PATH },
    stdio: ["ignore", "pipe", "inherit"],
  });
  onTestFinished(() => void site.kill("SIGKILL"));
  const exited = once(site, "exit");
  const { value: link } = await createInterface(site.stdout)[Symbol.asyncIterator]().next();
  const [cookie] = (await fetch(link)).headers.get("set-cookie").split(";");
  const call = (path, json) =>
    fetch(new URL(`/canvas/api/v1${path}`, link), {
      headers: { cookie },
      ...(json && { method: "POST", body: JSON.stringify(json) }),
    });
  const ask = async (path, json) => (await call(path, json)).json();

  const page = await (await fetch(new URL("/canvas", link))).text();
  expect((await fetch(new URL(page.match(/<script[^>]* src="(\/canvas\/[^"]+)"/)[1], link))).status).toBe(200);
  expect((await fetch(new URL("/canvas/api/v1/me", link))).status).toBe(401);
  expect(await ask("/me")).toMatchObject({ name: "Site owner" });

  const project = `/projects/${(await ask("/projects", { name: "Speech" })).id}`;
  await call(`${project}/proposals`, { id: "note", events: [create("note", { text: "One two. Three four five." })] });
  const input = { tool: "reading_time", arguments: { source: "note" } };
  const { id } = await ask(`${project}/runs`, { request: "Time it", strategy: "tool", input });
  await expect.poll(() => ask(`${project}/runs/${id}`), { interval: 100 }).toMatchObject({ status: "succeeded" });
  const [made] = (await ask(`${project}/runs/${id}`)).outputs;
  const exported = async (node) => (await call(`${project}/export?format=teleprompter&node=${node}`)).text();
  expect([await exported("note"), await exported(made)]).toEqual(["ONE TWO.\n\nTHREE FOUR FIVE.", "2 SECONDS"]);

  site.kill("SIGTERM");
  expect(await exited).toEqual([0, null]);
}
