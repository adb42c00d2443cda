import { expect, test } from "vitest";
import * as z from "zod";
import { createApi } from "../../../../../server/transport/http/api.ts";
import { comment, create, link, remove, update } from "../../../../support/drafts.ts";
import { serve } from "../../../../support/server.ts";

async function operationsOf(world) {
  const { paths } = (await world.http("GET", "/openapi.json", { token: null })).body;
  return Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ ...operation, path, method: method.toUpperCase() })),
  );
}

const fill = (path, values) => path.replace(/{(\w+)}/g, (_, name) => values[name] ?? "x");
const schemaIn = ({ content }) => content?.["application/json"]?.schema;

test("the document needs no token, and describes exactly the routes that are served", async () => {
  const world = await serve();
  const served = createApi(world.server)
    .routes.filter(({ method, path }) => method !== "ALL" && path !== "/openapi.json")
    .map(({ method, path }) => `${method} ${path.replace(/:(\w+)/g, "{$1}")}`);

  const described = (await operationsOf(world)).map(({ method, path }) => `${method} ${path}`);

  expect(described.sort()).toEqual(served.sort());
  expect(described).toContain("POST /projects/{id}/proposals");
});

test("no route answers without a token, and none of a project's answers an outsider", async () => {
  const world = await serve();
  const { hash } = await world.admin.upload(world.id, "private");
  const elsewhere = await world.invite({ project: (await world.admin.createProject("Other")).id, role: "owner" });
  const account = await world.admin.createAccount({ name: "Stranger" });

  for (const { method, path } of await operationsOf(world)) {
    const statusFor = async (token, id = world.id) =>
      (await world.http(method, fill(path, { id, hash }), { token })).status;
    expect(await statusFor(null), `${method} ${path}`).toBe(401);
    if (!path.startsWith("/projects/{id}")) continue;
    const outsiders = [statusFor(elsewhere.token), statusFor(account.token), statusFor(account.token, "nowhere")];
    expect(await Promise.all(outsiders), `${method} ${path}`).toEqual([403, 403, 403]);
  }
});

test.each([
  "/me",
  "/accounts",
  "/projects",
  ...["", "/members", "/manifest", "/standing", "/events", "/canvas", "/snapshot", "/miniature", "/diff"]
    .concat("/nodes/{node}/graph", "/nodes/{node}/text")
    .map((rest) => `/projects/{id}${rest}`),
])("the reply to GET %s fits the schema that the document gives for it", async (path) => {
  const world = await serve();
  const { hash } = await world.admin.upload(world.id, "a file", "a.txt");
  const { token } = await world.invite({ kind: "agent", grant: { nodes: [] } });
  await world.propose([
    create("a", { params: { seed: 1 } }),
    create("b", { outputs: [hash] }),
    link("a", "b", "dependency"),
  ]);
  await world.propose([update("a", { text: "New", color: null }), comment("c", "a")], { intent: "Revise" });
  await world.propose([remove("a")], { token, basedOn: 0 });
  const { responses } = (await operationsOf(world)).find((found) => found.path === path && found.method === "GET");

  const { status, body } = await world.http("GET", `${fill(path, { id: world.id, node: "b" })}?from=0`);

  expect(status).toBe(200);
  expect(z.fromJSONSchema(schemaIn(responses[200])).safeParse(body).error?.issues[0]).toBeUndefined();
});

test("a client that is generated from the document can tell a proposal from a wrong one", async () => {
  const operations = await operationsOf(await serve());
  const { requestBody } = operations.find(({ path }) => path.endsWith("/proposals"));
  const fits = (...events) => z.fromJSONSchema(schemaIn(requestBody)).safeParse({ id: "p", events }).success;

  expect(fits(create("画", { params: { seed: 1 } }), update("a", { color: null }), link("a", "b"))).toBe(true);
  expect(fits(create("a", { kind: "hologram" }))).toBe(false);
  expect(fits(create(""))).toBe(false);
});
