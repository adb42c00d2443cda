import { join } from "node:path";
import { expect, test } from "vitest";
import { cli } from "../../../support/cli.ts";
import { addPicture, learned, meet, want } from "../../../support/library.ts";
import { press } from "../../../support/runs.ts";
import { ADMIN_TOKEN, scratchFolder, serve } from "../../../support/server.ts";

const commandOn =
  ({ url }) =>
  async (...args) => {
    const { code, stdout, stderr } = await cli(["strategies", ...args], {
      PENTIMENTO_URL: url,
      PENTIMENTO_TOKEN: ADMIN_TOKEN,
    });
    expect(code, stderr).toBe(0);
    return stdout.trim();
  };

test("a strategy is shared, carried to another server, and curated there and here", async () => {
  const [home, away] = [await serve(), await serve()];
  const [here, there] = [commandOn(home), commandOn(away)];
  await meet(home, "card", [want("caption.top", { text: "Words" })], { seed: 3 });
  const [{ id }] = await learned(home.admin);
  const file = join(scratchFolder(), "library.zip");

  await here("share", home.id, id);
  await there("import", file, "--checksum", await here("export", file));
  await there("revoke", id, "--reason", "Not ours");

  expect(await there("list")).toMatch(new RegExp(`^${id} +1/1 +0\\.21 +revoked`, "m"));
  await there("reinstate", id);
  expect(await learned(away.admin)).toMatchObject([{ id, revokedIn: [] }]);
  const { evidence } = JSON.parse(await here("show", id));
  await here("retract", evidence[0].id, "--project", home.id);
  expect(await home.admin.library.strategy(id)).toMatchObject({ uses: 0 });
});

test("the steps behind some nodes are saved under a name", async () => {
  const world = await serve();
  const image = await addPicture(world, "card");
  const { outputs } = await press(world, "transform_image", { image, mirror: true });

  const id = await commandOn(world)("save", world.id, "Mirror it", "--nodes", [image, ...outputs].join());

  expect(await learned(world.admin)).toMatchObject([{ id, name: "Mirror it" }]);
});
