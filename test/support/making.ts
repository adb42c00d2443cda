import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { unzipSync } from "fflate";
import sharp from "sharp";
import { expect, onTestFinished } from "vitest";
import { agentSettings } from "../../server/agents/settings/settings.ts";
import { create } from "./drafts.ts";
import { canvasOf, press, settled } from "./runs.ts";
import { bytesOf, serve } from "./server.ts";

export const sample = (name) => readFileSync(new URL(`samples/${name}`, import.meta.url), "utf8");

/** A drawn landscape with the sky on top. With `turned` it is stored on its side, as a camera stores a portrait. */
export function photo({ width = 900, height = 600, hue = 200, turned = false } = {}) {
  const ridge = (top, light) =>
    `<path d="M0 ${top}Q25 ${top - 16 - (hue % 9)} 50 ${top}T100 ${top - 6}V100H0Z" fill="hsl(${hue + 20},35%,${light}%)"/>`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 100 100" preserveAspectRatio="none">
    <linearGradient id="sky" x2="0" y2="1"><stop stop-color="hsl(${hue},70%,72%)"/><stop offset="1" stop-color="hsl(${hue + 60},90%,88%)"/></linearGradient>
    <rect width="100" height="100" fill="url(#sky)"/><ellipse cx="${25 + (hue % 50)}" cy="28" rx="${(9 * height) / width}" ry="9" fill="#fffbe8"/>
    ${ridge(58, 52)}${ridge(72, 34)}${ridge(86, 16)}</svg>`;
  const image = sharp(Buffer.from(svg));
  return (turned ? image.rotate(270).withMetadata({ orientation: 6 }) : image).jpeg().toBuffer();
}

export async function pixel(bytes, x, y) {
  const { data, info } = await sharp(bytes).removeAlpha().raw().toBuffer({ resolveWithObject: true });
  const at = (Math.floor(y * info.height) * info.width + Math.floor(x * info.width)) * info.channels;
  return [...data.subarray(at, at + 3)];
}

export const unzipped = (bytes) =>
  Object.fromEntries(Object.entries(unzipSync(bytes)).map(([path, content]) => [path, Buffer.from(content)]));

/** A real server with these settings, and shortcuts for uploading, running creative tools and exporting. */
export async function serveCreative(file = {}, env = {}, more = {}) {
  const world = await serve({ agents: { ...agentSettings(file, env), ...more } });
  const { admin, id } = world;
  let placed = 0;
  return Object.assign(world, {
    canvas: () => canvasOf(world),
    node: async (node) => (await canvasOf(world)).nodes.get(node),
    async put(...events) {
      expect(await world.propose(events)).toMatchObject({ accepted: true });
    },
    async upload(node, kind, bytes, name = node, fields = {}) {
      const { hash } = await admin.upload(id, bytes, name);
      await world.put(create(node, { kind, title: name, outputs: [hash], x: -400, y: 300 * placed++, ...fields }));
    },
    /** The node that a tool made, whether it came out ready or failed. */
    async make(tool, input) {
      const run = await press(world, tool, input);
      if (run.outputs.length === 0) throw new Error(`${tool} made nothing: ${run.reason ?? run.activity}`);
      return world.node(run.outputs[0]);
    },
    /** Runs a strategy. Returns the run, its last reply, and its outputs as nodes. */
    async follow(strategy, nodes = [], more = {}) {
      const run = await settled(world, await admin.startRun(id, { request: "Go", strategy, nodes, ...more }));
      const { nodes: all } = await canvasOf(world);
      return { ...run, reply: run.messages.at(-1)?.text, made: run.outputs.map((node) => all.get(node)) };
    },
    fileOf: ({ outputs: [hash] }) => bytesOf(admin.download(id, hash)),
    export: (format, node) => bytesOf(admin.export(id, { format, node })),
    plan: () => admin.rebuildPlan(id),
  });
}

/** A server on loopback that stands in for an outside one. `answer` returns a Response, or JSON. */
export async function standIn(answer) {
  const requests = [];
  const server = createServer(async (incoming, outgoing) => {
    const { method, headers } = incoming;
    const body = Buffer.concat(await incoming.toArray());
    const request = new Request(`${url}${incoming.url}`, { method, headers, body: body.length > 0 ? body : undefined });
    requests.push(request.clone());
    const reply = await answer(request, new URL(request.url).pathname);
    const response = reply instanceof Response ? reply : Response.json(reply);
    outgoing
      .writeHead(response.status, Object.fromEntries(response.headers))
      .end(Buffer.from(await response.arrayBuffer()));
  });
  server.on("upgrade", (incoming, socket) => {
    requests.push(new Request(`${url}${incoming.url}`));
    socket.destroy();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${server.address().port}`;
  const url = `http://${host}`;
  onTestFinished(() => void server.close().closeAllConnections());
  return { url, host, requests, sent: (method) => requests.filter((request) => request.method === method) };
}

export const html = (markup) => new Response(markup, { headers: { "content-type": "text/html; charset=utf-8" } });
