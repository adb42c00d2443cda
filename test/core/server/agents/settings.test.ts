import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readAgentSettings } from "../../../../server/agents/settings/settings.ts";
import { scratchFolder } from "../../../support/server.ts";

function read(yaml, env = {}) {
  const data = scratchFolder();
  writeFileSync(join(data, "agents.yaml"), yaml);
  return readAgentSettings(data, env);
}

test("a key alone means OpenAI through Responses, and another address means Chat Completions", () => {
  expect(read("", { OPENAI_API_KEY: "k" }).profiles.get("default")).toMatchObject({
    api: "responses",
    key: "k",
    price: null,
  });
  const local = read("# nothing yet\n", { OPENAI_BASE_URL: "http://127.0.0.1:11434/v1", PENTIMENTO_MODEL: "small" });
  expect([local.roles, local.profiles.get("default")]).toMatchObject([
    { agent: "default" },
    { api: "chat", model: "small" },
  ]);
});

test("a value can come from a variable, whatever characters it holds", () => {
  const { profiles } = read(`models:\n  a:\n    model: m\n    key: \${KEY}\nprices:\n  m: {input: 0, output: 0}\n`, {
    KEY: "x: #$& y",
  });
  expect(profiles.get("a")).toMatchObject({ key: "x: #$& y", price: { input: 0, output: 0 } });
});

test("a default budget that sets one limit keeps the others", () => {
  expect(read("defaults:\n  budget: {usd: 2}").defaults.budget).toMatchObject({ usd: 2, steps: 200 });
});

test.each([
  ["modles: {}", {}, /agents\.yaml.*modles/],
  ["models:\n  a: {model: m, url: localhost:8080}", {}, /models\.a\.url: must be an http/],
  ["models:\n  a: {model: m, contextTokens: 4096, outputTokens: 4096}", {}, /outputTokens must be less/],
  ["roles: {critic: nobody}", {}, /no profile "nobody"/],
  ["prices:\n  m: {input: -1, output: 1}", {}, /prices\.m\.input/],
  [`models:\n  a:\n    model: m\n    key: \${MISSING}`, {}, /MISSING, which is not set/],
  ["mcp:\n  a: {usd: 1}", {}, /mcp\.a: must have either/],
  ["mcp:\n  My Server: {command: x}", {}, /My Server.*letters/],
  ["models: [\n  key: sk-secret\n", {}, /^(?![\s\S]*sk-secret).*agents\.yaml.*line \d/],
  ["", { OPENAI_BASE_URL: "localhost:11434" }, /OPENAI_BASE_URL must be an http/],
])("%j with %j is refused with its cause", (yaml, env, cause) => {
  expect(() => read(yaml, env)).toThrow(cause);
});
