import { unzipSync, zipSync } from "fflate";
import sharp from "sharp";
import { expect, test } from "vitest";
import { create, link } from "../../../support/drafts.ts";
import { serve } from "../../../support/server.ts";

const format = "json-canvas-zip";
const png = (background) =>
  sharp({ create: { width: 4, height: 2, channels: 3, background } })
    .png()
    .toBuffer();
const bytesOf = async (response) => Buffer.from(await (await response).arrayBuffer());
const canvasOf = (...nodes) =>
  Buffer.from(
    JSON.stringify({
      nodes: nodes.map((node, index) => ({ id: `n${index}`, type: "file", x: 0, y: 0, width: 9, height: 9, ...node })),
    }),
  );
const nodesIn = async ({ admin }, id) =>
  [...(await admin.replay(id)).canvas.nodes.values()].map(({ id, kind, title, text, outputs }) => ({
    id,
    kind,
    title,
    text,
    outputs,
  }));

test("a zip holds every file that a node shows, under safe and distinct names, and imports as the same nodes", async () => {
  const [world, other] = [await serve(), await serve()];
  const pictures = await Promise.all(["red", "green", "blue"].map(png));
  const hashes = [];
  for (const [index, name] of ["a.png", "A.png", "../../up"].entries())
    hashes.push((await world.admin.upload(world.id, pictures[index], name)).hash);
  await world.propose([
    create("titled", { kind: "image", title: "Red", text: "Alt text", outputs: [hashes[0]] }),
    create("untitled", { kind: "image", outputs: [hashes[1], hashes[0]] }),
    create("slide", { kind: "slide", text: "# Hello", outputs: [hashes[2]] }),
    create("planned", { kind: "image", title: "Later" }),
    link("titled", "slide", "dependency"),
  ]);

  const zip = await bytesOf(world.admin.export(world.id, { format }));
  const [[, json], ...files] = Object.entries(unzipSync(zip));
  expect(files.map(([path]) => path)).toEqual([
    "files/a.png",
    `files/${hashes[1].slice(0, 16)}/A.png`,
    "files/_.._up.png",
  ]);
  expect(JSON.parse(Buffer.from(json)).nodes[0]).toMatchObject({ type: "file", file: "files/a.png" });

  const { id } = await other.admin.importProject(zip, "Again", format);
  expect(await nodesIn(other, id)).toEqual(await nodesIn(world, world.id));
  expect(await Promise.all(hashes.map((hash) => bytesOf(other.admin.download(id, hash))))).toEqual(pictures);
});

test("a zipped vault's pictures become images, and a file that it lacks stays a file card", async () => {
  const world = await serve();
  const zip = zipSync({
    "Vault/boards/Plan.canvas": canvasOf({ file: "art/café.png" }, { file: "gone.pdf" }),
    ["Vault/art/café.png".normalize("NFD")]: await png("red"),
    "__MACOSX/Vault/._Plan.canvas": Buffer.from("resource fork"),
  });
  const { id } = await world.admin.importProject(zip, "Vault", format);
  expect(await nodesIn(world, id)).toMatchObject([
    { kind: "image", outputs: [expect.any(String)] },
    { kind: "file", title: "gone.pdf", outputs: undefined },
  ]);
});

test("a broken zip is refused with its cause, and creates nothing", async () => {
  const world = await serve();
  const cases = [
    [Buffer.from("not a zip"), /not a zip/],
    [zipSync({ "a.txt": Buffer.from("a") }), /no .canvas file/],
    [zipSync({ "a.canvas": canvasOf(), "b.canvas": canvasOf() }), /several .canvas files/],
    [zipSync({ "a.canvas": Buffer.from("{]") }), /Line 1/],
    [zipSync({ "a.canvas": canvasOf({ pentimento: { files: ["x", "y"] } }), x: Buffer.from("x") }), /lacks "y"/],
  ];
  for (const [zip, cause] of cases)
    await expect(world.admin.importProject(zip, "Broken", format)).rejects.toThrow(cause);
  expect(await world.admin.projects()).toHaveLength(1);
});
