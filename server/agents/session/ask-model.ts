import { Duration, Effect, Random } from "effect";
import { blobOf } from "../../../events/chain.ts";
import type { Blob } from "../../../events/store.ts";
import { allowanceOf } from "../../../projections/rules/budget.ts";
import type { Cost } from "../../../schema/budget.ts";
import type { DataOf, Payload } from "../../../schema/events.ts";
import type { ModelRole } from "../../../schema/step.ts";
import type { StoredPrompt } from "../../../schema/stored-prompt.ts";
import { attempt } from "../../platform/effects.ts";
import { exchange } from "../models/exchange.ts";
import { faultOf, ModelFault } from "../models/faults.ts";
import { bytesOf, type ModelAnswer, type Prompt } from "../models/prompt.ts";
import { type Profile, profileFor } from "../settings/settings.ts";
import { OUT_OF_TIME, OverBudget, reserve } from "./budget.ts";
import type { RunSession } from "./run-session.ts";

const ATTEMPTS = 5;
const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 60_000;
/** An answer with less room than this is not worth its prompt. */
const LEAST_OUTPUT = 256;
const TOKENS_PER_PICTURE = 3_000;

/** What is committed together with an answer. */
export interface AnswerAttachments {
  fields?: Pick<DataOf<"model.answered">, "turn" | "saw" | "afresh">;
  events?: Payload[];
  blobs?: Blob[];
}

function store({ system, tools, messages }: Prompt): { hash: string; blobs: Blob[] } {
  const parts = { system: blobOf(system), tools: blobOf(tools), messages: messages.map(blobOf) };
  const index = blobOf({
    system: parts.system.hash,
    tools: parts.tools.hash,
    messages: parts.messages.map(({ hash }) => hash),
  } satisfies StoredPrompt);
  return { hash: index.hash, blobs: [index, parts.system, parts.tools, ...parts.messages] };
}

/** No token is shorter than a byte, so this holds whatever the tokenizer and the language. */
function inputAtMost(prompt: Prompt, { vision }: Profile): number {
  const pictures = prompt.messages.flatMap((message) => (message.role === "user" && vision && message.images) || []);
  return bytesOf(prompt) + pictures.length * TOKENS_PER_PICTURE;
}

const costOf = ({ price }: Profile, input: number, output: number): Cost => ({
  tokens: input + output,
  usd: price && (input * price.input + output * price.output) / 1e6,
});

/** As much output as the profile allows and the budget can pay for. */
function maxOutputTokens(session: RunSession, profile: Profile, input: number): number {
  const { left } = allowanceOf(session.canvas, session.run.actor);
  const { price, outputTokens } = profile;
  const payable = price?.output ? (left.usd * 1e6 - input * price.input) / price.output : Infinity;
  return Math.min(outputTokens, Math.max(LEAST_OUTPUT, Math.floor(Math.min(left.tokens - input, payable))));
}

const askOnce = (
  session: RunSession,
  role: ModelRole,
  profile: Profile,
  prompt: Prompt,
  keep: (answer: ModelAnswer) => AnswerAttachments,
) =>
  Effect.gen(function* () {
    const { id: run, presence: cursor, services } = session;
    const lost = session.run.held.model;
    const unanswered = { run, ms: 0, error: "The call was cut short before its answer was recorded." };
    if (lost) yield* session.append({ type: "model.answered", data: { ...unanswered, cost: lost } });
    const { seconds } = allowanceOf(session.canvas, session.run.actor).left;
    if (seconds <= 0) return yield* Effect.fail(new OverBudget(OUT_OF_TIME));
    const input = inputAtMost(prompt, profile);
    const outputTokens = maxOutputTokens(session, profile, input);
    const atMost = costOf(profile, input, outputTokens);
    const { hash, blobs } = store(prompt);
    yield* reserve(session, atMost, `A call to the model "${profile.name}"`, () => ({
      events: [{ type: "model.called", data: { run, role, model: profile.model, prompt: hash, atMost } }],
      blobs,
    }));

    const began = performance.now();
    const onText = (text: string): void => void (role === "agent" && cursor.say(text));
    const limit = Math.min(seconds, profile.timeoutSeconds);
    const answer = yield* attempt((signal) =>
      exchange(services.files, { profile, prompt, outputTokens, signal, onText }),
    ).pipe(
      Effect.timeoutFail({
        duration: Duration.seconds(limit),
        onTimeout: () => new Error(`It did not finish in ${Math.ceil(limit)} s.`),
      }),
      Effect.mapError((error) => faultOf(error, profile)),
      Effect.merge,
    );
    const ms = Math.ceil(performance.now() - began);
    if (answer instanceof ModelFault) {
      const cost = answer.mayCost ? atMost : { tokens: 0, usd: 0 };
      yield* session.append({ type: "model.answered", data: { run, cost, ms, error: answer.message } });
      cursor.say("");
      return yield* Effect.fail(answer);
    }
    const { usage = { input, output: Math.min(outputTokens, bytesOf([answer.text, answer.calls])) } } = answer;
    const { fields, events = [], blobs: kept } = keep(answer);
    const data = { run, cost: costOf(profile, usage.input, usage.output), outputTokens: usage.output, ms, ...fields };
    yield* session.record(() => ({ events: [{ type: "model.answered", data }, ...events], blobs: kept }));
    cursor.say("");
    return answer;
  });

/** Asks the run's model for a role. Every attempt is held to the budget before it is made, and is in the log. */
export const askModel = (
  session: RunSession,
  role: ModelRole,
  prompt: Prompt,
  keep: (answer: ModelAnswer) => AnswerAttachments = () => ({}),
): Effect.Effect<ModelAnswer, Error> =>
  Effect.gen(function* () {
    const profile = yield* attempt(() => profileFor(session.services.settings, session.run, role));
    for (let tries = 1; ; tries++) {
      const answer = yield* Effect.merge(
        session.oneModelCall.withPermits(1)(askOnce(session, role, profile, prompt, keep)),
      );
      if (!(answer instanceof Error)) return answer;
      if (!(answer instanceof ModelFault) || answer.remedy !== "retry" || tries === ATTEMPTS)
        return yield* Effect.fail(answer);
      const backoff = FIRST_WAIT_MS * 3 ** (tries - 1) * (yield* Random.nextRange(1, 1.5));
      yield* Effect.sleep(Math.min(answer.waitMs ?? backoff, LONGEST_WAIT_MS));
    }
  });
