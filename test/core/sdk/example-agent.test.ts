import { expect, test } from "vitest";
import { cli, jsonLines, launch } from "../../support/cli.ts";
import { create, lock } from "../../support/drafts.ts";
import { ADMIN_TOKEN, serve } from "../../support/server.ts";

test("the tidy agent tidies under a narrow grant, and its one attempt outside it reaches nobody", async () => {
  const world = await serve();
  const { url, id } = world;
  const env = { PENTIMENTO_URL: url, PENTIMENTO_TOKEN: ADMIN_TOKEN };
  await world.propose([
    create("askew", { x: 47, y: -75, text: "A longer note" }),
    create("emptiest", { x: 80, y: 0 }),
    create("pinned", { x: 3, y: 3 }),
    lock("pinned"),
  ]);
  const watcher = await world.join({ role: "viewer" });
  const heard = [];
  watcher.on("events", (events) => heard.push(...events));
  const token = (await cli(["invite", id, "Tidy", "--agent", "--events", "node.moved"], env)).stdout.trim();

  const { code, stdout } = await launch(["--import", "tsx", "examples/tidy-agent.ts", url, id, token]).ended;

  expect([code, stdout]).toEqual([0, expect.stringMatching(/^Moved 1 nodes\.\nRefused \(forbidden\).*node\.deleted/)]);
  await expect.poll(() => heard.map(({ type }) => type)).toEqual(["member.added", "node.moved", "step.refused"]);
  expect(JSON.stringify(heard)).not.toContain("emptiest");
  expect([...watcher.canvas.nodes.values()]).toMatchObject([{ x: 40, y: -80 }, { id: "emptiest" }, { x: 3, y: 3 }]);
  expect(jsonLines((await cli(["trajectory", id], env)).stdout)).toMatchObject([
    { request: "Line the nodes up on a grid", observation: { accepted: true } },
    { request: "Remove the emptiest node", observation: { accepted: false, code: "forbidden" } },
  ]);
});

test("plain Node imports the built SDK as `pentimento/client`, and exits once the project is closed", async () => {
  const world = await serve();
  const script = `
    import { connect } from "pentimento/client";
    const project = await connect(${JSON.stringify({ url: world.url, token: ADMIN_TOKEN, project: world.id })});
    console.log(JSON.stringify(await project.propose([${JSON.stringify(create("a"))}])));
    project.close();`;

  const { code, stdout, stderr } = await launch(["--input-type=module", "--eval", script]).ended;

  expect([code, stderr]).toEqual([0, ""]);
  expect(JSON.parse(stdout)).toMatchObject({ accepted: true, seq: 3 });
});
