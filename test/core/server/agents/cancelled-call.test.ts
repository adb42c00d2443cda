import { expect, test } from "vitest";
import { submit } from "../../../../server/transport/mcp/outside-run.ts";
import { outsideAgent } from "../../../support/mcp.ts";
import { canvasOf } from "../../../support/runs.ts";
import { serve } from "../../../support/server.ts";

test("an MCP call that is cancelled during a storage outage is not made once storage is back", async () => {
  const request = new AbortController();
  let failsNext = false;
  const wrapStore = (store) => {
    const append = store.append.bind(store);
    store.append = async (...commit) => {
      if (!failsNext) return append(...commit);
      failsNext = false;
      request.abort();
      throw Object.assign(new Error("The disk failed."), { code: "EIO" });
    };
    return store;
  };
  const world = await serve({ wrapStore });
  const { use } = await outsideAgent(world);
  const { run } = await use("begin_task", { request: "Write" });

  failsNext = true;
  const call = { tool: "create_nodes", arguments: JSON.stringify({ nodes: [{ id: "cancelled" }] }) };
  const submitted = world.server.runtime.follow(world.id, run, (session) => submit(session, call, 20, request.signal));
  await expect(submitted).rejects.toMatchObject({ name: "AbortError" });
  await use("create_nodes", { nodes: [{ id: "next" }] });
  expect([...(await canvasOf(world)).nodes.keys()]).toEqual(["next"]);
});
