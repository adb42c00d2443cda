import { LLMock } from "@copilotkit/aimock";
import { onTestFinished } from "vitest";
import { agentSettings } from "../../server/agents/settings/settings.ts";
import { settled } from "./runs.ts";
import { serve } from "./server.ts";

export const MODEL_KEY = "sk-the-models-key";

/** A turn that calls one tool. `args` may be a string, for arguments that are not JSON. */
export const call = (name, args = {}) => calls([name, args]);

export const calls = (...pairs) => ({
  toolCalls: pairs.map(([name, args]) => ({ name, arguments: typeof args === "string" ? args : JSON.stringify(args) })),
});

export const say = (content) => ({ content });

export const textOf = ({ content }) =>
  Array.isArray(content) ? content.map(({ text = "" }) => text).join("") : (content ?? "");

/** What the model was last told by a tool. */
export const lastResult = ({ messages }) => JSON.parse(textOf(messages.findLast(({ role }) => role === "tool")));

export const wholePrompt = ({ messages }) => messages.map(textOf).join("\n");

/** aimock on loopback. It speaks both Chat Completions and Responses, and shows either kind of request as the former. */
export async function mockModel(options = {}) {
  const mock = new LLMock({ host: "127.0.0.1", port: 0, ...options });
  await mock.start();
  onTestFinished(() => mock.stop());
  return {
    mock,
    url: `${mock.url}/v1`,
    /**
     * Answers with these turns in order, and returns the list that the requests go into. A turn may be a function of
     * the request. With `about`, only conversations whose request has those words are answered. `pace` is aimock's
     * `latency`, `chunkSize` or `truncateAfterChunks`.
     */
    plays(turns, { about = "", ...pace } = {}) {
      const requests = [];
      mock.addFixture({
        match: {
          predicate: ({ messages }) =>
            requests.length < turns.length && textOf(messages[1]).split("\n")[0].includes(about),
        },
        response(request) {
          const turn = turns[requests.push(request) - 1];
          return typeof turn === "function" ? turn(request) : turn;
        },
        ...pace,
      });
      return requests;
    },
  };
}

/**
 * A real server whose model is aimock, at $1 and $2 a million tokens. `profile` and `settings` are laid over the
 * profile and the settings file.
 */
export async function serveWithModel({ profile = {}, settings = {}, skills, ...options } = {}) {
  const model = await mockModel();
  const file = {
    prices: { mock: { input: 1, output: 2 } },
    ...settings,
    models: { default: { model: "mock", url: model.url, key: MODEL_KEY, ...profile }, ...settings.models },
  };
  const world = await serve({ agents: { ...agentSettings(file), skills }, ...options });
  const begin = (request = "Do it", more = {}) => world.admin.startRun(world.id, { request, ...more });
  return Object.assign(world, {
    model,
    begin,
    /** Runs these turns until the run ends or waits. */
    async perform(turns, { request, ...more } = {}) {
      const requests = model.plays(turns);
      return { requests, run: await settled(world, await begin(request, more)) };
    },
  });
}
