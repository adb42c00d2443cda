import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { createPentimento } from "../../../../server/index.ts";
import { host, watchHost } from "../../../support/host.ts";
import { ADMIN_TOKEN, scratchFolder } from "../../../support/server.ts";

async function open(options) {
  const pentimento = await createPentimento({ data: scratchFolder(), adminToken: ADMIN_TOKEN, ...options });
  onTestFinished(pentimento.close);
  const call = (url, init) =>
    pentimento.fetch(new Request(url, { headers: { authorization: `Bearer ${ADMIN_TOKEN}` }, ...init }));
  return { ...pentimento, call };
}

test("under a path, the API, its description and its cookie all carry that path", async () => {
  const { call, close } = await open({ publicUrl: "https://example.com/tools/canvas/" });
  const api = "https://example.com/tools/canvas/api/v1";
  const { id } = await (await call(`${api}/projects`, { method: "POST", body: '{"name":"A"}' })).json();

  const cookie = (await call(`${api}/projects/${id}/media-cookie`, { method: "POST" })).headers.get("set-cookie");
  expect(cookie).toMatch(new RegExp(`Path=/tools/canvas/api/v1/projects/${id}/assets;.*Secure`));
  expect((await (await call(`${api}/openapi.json`)).json()).servers).toEqual([{ url: "/tools/canvas/api/v1" }]);
  for (const outside of ["/api/v1/me", "/tools/canvasx/api/v1/me", "/other/canvas/api/v1/me"]) {
    expect((await (await call(`https://example.com${outside}`)).json()).detail).toMatch("mounted at /tools/canvas");
  }
  expect((await (await call("https://other.example/tools/canvas/api/v1/me")).json()).detail).toMatch("publicUrl");

  await Promise.all([close(), close()]);
  expect((await call(`${api}/me`)).status).toBe(503);
});

test("two instances share no projects, tokens or plugins, and one outlives the other", async () => {
  const format = { name: "extra", title: "Extra", extension: "txt", type: "text/plain", write: () => "" };
  const [a, b] = await Promise.all([host({ plugins: [{ name: "a", formats: [format] }] }), host()]);
  const [inA, inB] = await Promise.all([a, b].map(({ as }) => as("writer").createProject("One")));
  const formatsOf = async ({ as }, { id }) =>
    (await as("writer").manifest(id)).manifest.formats.map(({ name }) => name);
  const { token } = await a.as(ADMIN_TOKEN).createAccount({ name: "Only in A" });

  expect(await formatsOf(a, inA)).toContain("extra");
  await a.pentimento.close();
  expect(await formatsOf(b, inB)).not.toContain("extra");
  expect(await b.as("writer").projects()).toMatchObject([{ id: inB.id }]);
  await expect(b.as(token).me()).rejects.toMatchObject({ code: "unauthenticated" });
});

test("agents.yaml sees the variables in `env`, and not the host's own", async () => {
  const data = scratchFolder();
  // biome-ignore lint/suspicious/noTemplateCurlyInString: the settings file's own notation
  writeFileSync(join(data, "agents.yaml"), 'models: { own: { url: "http://127.0.0.1:1/v1", model: "${MODEL}" } }');
  vi.stubEnv("MODEL", "the-hosts");

  await expect(open({ data })).rejects.toThrow("the variable MODEL, which is not set");
  const { call } = await open({ data, env: { MODEL: "given" } });
  expect(await (await call("http://localhost/api/v1/models")).text()).toContain('"given"');
});

test.for([
  [{ plugins: ["./missing.mjs"] }, /"\.\/missing\.mjs" cannot be loaded/],
  [{ plugins: [{ name: "twice" }, { name: "twice" }] }, /Two plugins are named "twice"/],
  [{ libraries: ["missing.zip"] }, /missing\.zip/],
  [{ databaseUrl: "mysql://localhost/x" }, /databaseUrl/],
  [{ basePath: '/a"b' }, /basePath/],
  [{ basePath: "/a", publicUrl: "https://example.com/b" }, /basePath is "\/a"/],
  [{ port: 80 }, /port/],
])("a start with %j fails by name, and leaves the folder free", async ([options, message]) => {
  const data = scratchFolder();
  await expect(open({ data, ...options })).rejects.toThrow(message);

  expect((await (await open({ data })).call("http://localhost/healthz")).status).toBe(200);
  await expect(open({ data })).rejects.toThrow("is in use");
});

test("a host's process is left as it was, and exits by itself", async () => {
  expect(await watchHost("pptx")).toEqual({ runs: ["succeeded", "succeeded"], hasNodesDispatcher: true, changed: [] });
});
