import { once } from "node:events";
import { request } from "node:http";
import { json } from "node:stream/consumers";
import { expect, test } from "vitest";
import * as Y from "yjs";
import { create, link, move, nudges, remove } from "../../../../support/drafts.ts";
import { ADMIN_TOKEN, serve } from "../../../../support/server.ts";

test("the health check needs no token", async () => {
  const { url } = await serve();
  expect((await fetch(`${url}/healthz`)).status).toBe(200);
});

test("a request that offers to upgrade to HTTP/2, as Java's do, is answered like any other", async () => {
  const { url } = await serve();
  const headers = { authorization: `Bearer ${ADMIN_TOKEN}`, connection: "Upgrade, HTTP2-Settings", upgrade: "h2c" };
  const send = async (method, body) => {
    const [reply] = await once(request(`${url}/api/v1/projects`, { method, headers }).end(body), "response");
    return [reply.statusCode, await json(reply)];
  };

  expect(await send("POST", '{"name":"From Java"}')).toMatchObject([201, { name: "From Java" }]);
  expect(await send("GET")).toMatchObject([200, { projects: [{ name: "From Java" }, { name: "Test" }] }]);
});

test("a created project is listed first, under its latest name", async () => {
  const world = await serve();
  const { status, body } = await world.http("POST", "/projects", { json: { name: "海报 🎨" } });
  expect(status).toBe(201);
  expect(body).toMatchObject({ name: "海报 🎨", head: (await world.log(body.id)).length });

  await world.propose([{ type: "project.renamed", data: { name: "Poster" } }], { project: body.id });

  expect((await world.admin.projects()).map(({ name }) => name)).toEqual(["Poster", "Test"]);
  expect((await world.http("GET", `/projects/${body.id}`)).body).toMatchObject({ name: "Poster", head: body.head + 1 });
});

test("an invited member's token works until the member is deleted", async () => {
  const { http, id } = await serve();
  const invited = await http("POST", `/projects/${id}/members`, {
    json: { name: "Ada", kind: "human", role: "viewer" },
  });
  const { actor, token } = invited.body;
  expect(invited.status).toBe(201);
  expect((await http("GET", "/me", { token })).body).toMatchObject({ actor, name: "Ada", project: id });
  expect((await http("GET", "/projects", { token })).body.projects).toMatchObject([{ id, role: "viewer" }]);

  expect((await http("DELETE", `/projects/${id}/members/${actor}`)).status).toBe(204);

  expect((await http("GET", `/projects/${id}/canvas`, { token })).status).toBe(401);
  expect((await http("GET", `/projects/${id}/members`)).body.members).toMatchObject([{ actor: "admin" }]);
});

test("a proposal's receipt has the seq of its last event, and the log adds the envelope", async () => {
  const { http, id, invite } = await serve();
  const { actor, token } = await invite();
  const events = [create("a"), move("a", 1, 2)];

  const reply = await http("POST", `/projects/${id}/proposals`, { token, json: { id: "first", events } });

  expect(reply).toMatchObject({ status: 200, body: { id: "first", accepted: true, seq: 5 } });
  const envelope = { v: 1, actor, proposal: "first", at: expect.stringMatching(/^\d{4}-.+Z$/) };
  expect((await http("GET", `/projects/${id}/events?after=3`)).body).toMatchObject({
    head: 5,
    events: events.map((draft, index) => ({ ...draft, ...envelope, seq: 4 + index })),
  });
});

test("the log is read in pages without gaps, and is empty past its head", async () => {
  const { http, id, propose } = await serve();
  const { seq: head } = await propose([create("a"), ...nudges("a", 1_200)]);
  const seqs = async (query) =>
    (await http("GET", `/projects/${id}/events?${query}`)).body.events.map(({ seq }) => seq);

  expect(await seqs("")).toEqual(Array.from({ length: 1_000 }, (_, index) => index + 1));
  expect(await seqs("after=7&limit=3")).toEqual([8, 9, 10]);
  expect(await seqs(`after=${head - 1}&limit=999999`)).toEqual([head]);
  expect(await seqs("limit=0")).toEqual([]);
  expect(await seqs(`after=${head + 5}`)).toEqual([]);
});

test("the canvas has the contract's fields, and a deleted node takes its edges along", async () => {
  const { http, id, propose } = await serve();
  const nodes = [create("a", { x: 1.5, y: -2, title: "A" }), create("b", { kind: "image" }), create("c")];
  const { seq } = await propose([...nodes, link("a", "b", "lineage"), link("b", "c"), remove("c")]);

  expect((await http("GET", `/projects/${id}/canvas`)).body).toMatchObject({
    seq,
    nodes: [
      { id: "a", kind: "text", x: 1.5, y: -2, title: "A", text: "", status: "ready" },
      { id: "b", kind: "image", title: "" },
    ],
    edges: [{ id: "a-b", from: "a", to: "b", relation: "lineage" }],
  });
});

test.each(["plain", "a/b c?d#e", "100%", "%41", "画 🎨"])(
  "with only HTTP and Yjs, a client edits the text of node %j",
  async (node) => {
    const { http, id, propose } = await serve();
    await propose([create(node, { text: "Hello" })]);
    const { base, state } = (await http("GET", `/projects/${id}/nodes/${encodeURIComponent(node)}/text`)).body;
    const doc = new Y.Doc();
    Y.applyUpdate(doc, Buffer.from(state, "base64"));
    const before = Y.encodeStateVector(doc);
    doc.getText("text").insert(5, ", world");
    const update = Buffer.from(Y.encodeStateAsUpdate(doc, before)).toString("base64");

    await propose([{ type: "text.edited", data: { id: node, base, update } }]);

    expect((await http("GET", `/projects/${id}/canvas`)).body.nodes).toMatchObject([
      { id: node, text: "Hello, world" },
    ]);
  },
);

const proposing = (...events) => ({ json: { id: "p", events } });

test.each([
  ["POST", "/projects", { json: { name: " " } }, 400, "invalid", /name.*blank/],
  ["POST", "/projects", { json: [] }, 400, "invalid", /object/],
  ["POST", "/projects", { json: { name: "n".repeat(201) } }, 413, "too_large", /name.*200/],
  [
    "POST",
    "/projects/ID/members",
    { json: { name: "A", kind: "human", role: "boss" } },
    400,
    "invalid",
    /role.*editor/,
  ],
  ["POST", "/projects/ID/proposals", proposing(move("gone", 0, 0)), 409, "conflict", /"gone"/],
  ["POST", "/projects/ID/forks", { json: { at: 99, name: "F" } }, 400, "invalid", /no event 99/],
  ["POST", "/imports?format=sketch", { body: "{}" }, 400, "invalid", /format.*json-canvas/],
  ["GET", "/projects/ID/export?format=sketch", {}, 400, "invalid", /format.*json-canvas/],
  ["GET", "/projects/ID/trajectory?format=csv", {}, 400, "invalid", /format.*jsonl/],
  ["GET", "/projects/ID/events?after=-1", {}, 400, "invalid", /after.*whole number/],
  ["GET", "/projects/ID/canvas?at=1.5", {}, 400, "invalid", /at.*whole number/],
  ["GET", "/projects/ID/canvas?at=99", {}, 400, "invalid", /no event 99.*has 2/],
  ["GET", "/projects/ID/canvas", { token: "wrong" }, 401, "unauthenticated", /unknown/],
  ["GET", "/projects/ID/nodes/gone/text", {}, 404, "not_found", /"gone"/],
  ["GET", "/projects/ID/nodes/%E0%A4%A/text", {}, 404, "not_found", /no node/],
  ["DELETE", "/projects/ID/members/nobody", {}, 404, "not_found", /"nobody"/],
  ["GET", "/projects/nowhere/canvas", {}, 404, "not_found", /"nowhere"/],
  ["GET", "/nothing", {}, 404, "not_found", /openapi\.json/],
])("%s %s with %j is a problem document that names the cause", async (method, path, call, status, code, cause) => {
  const { http, id, admin } = await serve();

  const reply = await http(method, path.replace("ID", id), call);

  expect(reply).toMatchObject({ status, body: { status, code, title: expect.any(String) } });
  expect(reply.body.detail).toMatch(cause);
  expect(reply.headers.get("content-type")).toBe("application/problem+json");
  expect(await admin.projects()).toMatchObject([{ id, head: 2 }]);
});

test("past the rate limit, a proposal gets 429 and is told when to come back", async () => {
  const { http, id, propose } = await serve({ eventsPerSecond: 1 });
  await propose([create("a"), ...nudges("a", 1_000)]);

  const { status, headers, body } = await http("POST", `/projects/${id}/proposals`, proposing(move("a", 1, 1)));

  expect([status, body.code, headers.get("retry-after")]).toEqual([429, "rate_limited", "1"]);
});

test("a page on an allowed origin may call with a token, but never with cookies", async () => {
  const { http, id } = await serve({ origins: ["https://example.test"] });
  const { headers } = await http("OPTIONS", `/projects/${id}/proposals`, {
    token: null,
    headers: {
      origin: "https://example.test",
      "access-control-request-method": "POST",
      "access-control-request-headers": "authorization",
    },
  });
  expect(headers.get("access-control-allow-origin")).toBe("*");
  expect(headers.get("access-control-allow-headers")).toContain("authorization");
  expect(headers.get("access-control-allow-credentials")).toBeNull();
});
