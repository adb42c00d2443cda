import { join } from "node:path";
import { test } from "vitest";
import { scratchFolder } from "../support/server.ts";
import { ROOT, shellOn, tryInstalled } from "./installed.ts";

test("what `npm pack` writes works on Node 20", async () => {
  const folder = scratchFolder();
  const printed = await shellOn(20, ROOT).run("npm", "pack", "--silent", "--pack-destination", folder);

  await tryInstalled(join(folder, printed.split("\n").at(-1)), 20);
});
