import { Schema } from "effect";
import type { ChatCompletionMessageParam } from "openai/resources/chat/completions";
import { isOpenAi } from "../settings/settings.ts";
import { cutShort } from "./faults.ts";
import {
  CHARACTERS_PER_TOKEN_AT_MOST,
  type Exchange,
  type Message,
  type ModelAnswer,
  type ToolCall,
} from "./prompt.ts";

const maybe = <Value, Encoded>(schema: Schema.Schema<Value, Encoded>) =>
  Schema.optionalWith(schema, { nullable: true });

const CallDelta = Schema.Struct({
  index: maybe(Schema.Number),
  id: maybe(Schema.String),
  function: maybe(Schema.Struct({ name: maybe(Schema.String), arguments: maybe(Schema.String) })),
  extra_content: maybe(Schema.Unknown),
});

const Delta = Schema.Struct({
  content: maybe(Schema.String),
  refusal: maybe(Schema.String),
  tool_calls: maybe(Schema.Array(CallDelta)),
});

const decodeChunk = Schema.decodeUnknownSync(
  Schema.Struct({
    choices: maybe(Schema.Array(Schema.Struct({ delta: maybe(Delta), finish_reason: maybe(Schema.String) }))),
    usage: maybe(
      Schema.Struct({
        prompt_tokens: maybe(Schema.NonNegativeInt),
        completion_tokens: maybe(Schema.NonNegativeInt),
        total_tokens: maybe(Schema.NonNegativeInt),
      }),
    ),
  }),
);

function toApiMessage(message: Message): ChatCompletionMessageParam {
  if (message.role === "tool") return { role: "tool", tool_call_id: message.call, content: message.text };
  if (message.role === "user") {
    const { text, images = [] } = message;
    const pictures = images.map((url) => ({ type: "image_url" as const, image_url: { url } }));
    return { role: "user", content: pictures.length > 0 ? [{ type: "text", text }, ...pictures] : text };
  }
  const calls = message.calls.map(({ id, name, arguments: json, echo }) => ({
    id,
    type: "function" as const,
    function: { name, arguments: json },
    extra_content: echo,
  }));
  if (calls.length === 0) return { role: "assistant", content: message.text };
  return { role: "assistant", content: message.text || null, tool_calls: calls };
}

type PartialCall = ToolCall & { index?: number };

/** Some servers give every call the same index, or none, so a new id also begins a new call. */
function gather(calls: PartialCall[], { index, id, function: part, extra_content }: typeof CallDelta.Type): void {
  let call = calls.findLast((known) => index === undefined || known.index === index);
  const isAnother = id ? call?.id && call.id !== id : index === undefined && part?.name && call?.name;
  if (!call || isAnother) {
    call = { index, id: "", name: "", arguments: "" };
    calls.push(call);
  }
  call.id ||= id ?? "";
  call.name ||= part?.name ?? "";
  call.arguments += part?.arguments ?? "";
  call.echo ??= extra_content;
}

/** One streamed answer through Chat Completions. */
export async function chat({ client, profile, prompt, outputTokens, signal, onText }: Exchange): Promise<ModelAnswer> {
  const tools = prompt.tools.map(({ name, description, input }) => ({
    type: "function" as const,
    function: { name, description, parameters: input },
  }));
  const stream = await client.chat.completions.create(
    {
      model: profile.model,
      messages: [{ role: "system", content: prompt.system }, ...prompt.messages.map(toApiMessage)],
      ...(tools.length > 0 && { tools }),
      // OpenAI's reasoning models refuse the old name, and some compatible servers know no other.
      ...(isOpenAi(profile.url) ? { max_completion_tokens: outputTokens } : { max_tokens: outputTokens }),
      stream: true,
      stream_options: { include_usage: true },
    },
    { signal },
  );
  const calls: PartialCall[] = [];
  let [text, finish] = ["", ""];
  let usage: ModelAnswer["usage"];
  for await (const raw of stream) {
    const chunk = decodeChunk(raw);
    const { delta = {}, finish_reason } = chunk.choices?.[0] ?? {};
    const words = delta.content || delta.refusal;
    text += words ?? "";
    if (words) onText(text);
    for (const part of delta.tool_calls ?? []) gather(calls, part);
    finish = finish_reason || finish;
    const { prompt_tokens: input = 0, completion_tokens: output = 0, total_tokens: total = 0 } = chunk.usage ?? {};
    // Some servers count thinking only in the total.
    if (input > 0) usage = { input, output: Math.max(output, total - input) };
    if (
      calls.reduce((sum, call) => sum + call.arguments.length + 1, text.length) >
      outputTokens * CHARACTERS_PER_TOKEN_AT_MOST
    ) {
      finish = "length";
      break;
    }
  }
  if (!finish) throw cutShort();
  return { text, calls: calls.map(({ index: _index, ...call }) => call), truncated: finish === "length", usage };
}
