import { randomBytes } from "node:crypto";
import { request } from "node:http";
import { crc32 } from "node:zlib";
import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { LIMITS } from "../../../../schema/limits.ts";
import { importBundle } from "../../../../server/strategies/sharing/bundle.ts";
import { readDocument } from "../../../support/documents.ts";
import { picture } from "../../../support/media.ts";
import { bareSocket, frame } from "../../../support/providers.ts";
import { ADMIN_TOKEN, serve } from "../../../support/server.ts";

test.each([
  ["/api/v1/projects/ID/proposals", LIMITS.frameBytes],
  ["/api/v1/projects", LIMITS.frameBytes],
  ["/api/v1/imports?format=json-canvas", LIMITS.importBytes],
  ["/api/v1/strategies/imports?format=comfyui", LIMITS.importBytes],
  ["/api/v1/projects/ID/assets", LIMITS.uploadBytes],
  ["/api/v1/archives", LIMITS.archiveBytes],
  ["/mcp", LIMITS.proposalBytes],
])("%s refuses a body past its limit before any of it is sent", async (path, limit) => {
  const world = await serve();
  const headers = { authorization: `Bearer ${ADMIN_TOKEN}`, "content-length": limit + 1 };
  const sending = request(world.url + path.replace("ID", world.id), { method: "POST", headers });
  const status = new Promise((resolve) => sending.on("response", ({ statusCode }) => resolve(statusCode)));

  sending.on("error", () => undefined).flushHeaders();

  expect(await status).toBe(413);
  sending.destroy();
});

test("a picture of too many pixels is refused by its header, and is not kept", async () => {
  const [world, png] = [await serve(), Buffer.from(await picture("teal"))];
  for (const place of [16, 20]) png.writeUInt32BE(30_000, place);
  png.writeUInt32BE(crc32(png.subarray(12, 29)), 29);

  await expect(world.admin.upload(world.id, png)).rejects.toMatchObject({
    code: "too_large",
    detail: expect.stringContaining("30000 by 30000"),
  });
  expect((await world.admin.replay(world.id)).canvas.assets.size).toBe(0);
});

/** A zip of one file, which says that the file has `size` bytes. */
function zipClaiming(size, name, bytes) {
  const zip = Buffer.from(zipSync({ [name]: bytes }, { level: 1 }));
  for (const place of [22, zip.lastIndexOf("PK\x01\x02") + 24]) zip.writeUInt32LE(size, place);
  return zip;
}

test("a Word file that expands past its limit is refused, whatever size it declares", async () => {
  const zip = zipClaiming(100, "word/document.xml", Buffer.alloc(LIMITS.documentBytes + 2 ** 20));
  await expect(readDocument(zip, { type: "application/zip", name: "bomb.docx" })).rejects.toMatchObject({
    code: "too_large",
  });
});

test("a library bundle that would expand past its limit is not unpacked", () => {
  expect(() => importBundle(zipClaiming(LIMITS.libraryBytes + 1, "evidence.jsonl", randomBytes(2 ** 19)))).toThrow(
    "unpacks to at most",
  );
});

test("a socket carries only so many documents", async () => {
  const world = await serve();
  const { socket, heard } = await bareSocket(world, "/sync");
  const logIn = (index) => socket.send(frame(`${world.id}/outbox/${index}`, 2, 0, ADMIN_TOKEN));

  for (let index = 0; index <= LIMITS.documentsPerSocket; index++) logIn(index);

  await expect.poll(heard).toContain("at most 64 documents");
  expect(world.server.gateway.openDocuments).toBe(LIMITS.documentsPerSocket);
});
