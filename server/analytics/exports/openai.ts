import { GROUND_RULES } from "../../agents/prompt/prompt-sections.ts";
import type { Episode } from "../rows/episodes.ts";
import { functionOf, offeredIn, turnsOf } from "./conversation.ts";

interface Message {
  role: "system" | "user" | "assistant" | "tool";
  content?: string;
  tool_calls?: object[];
  tool_call_id?: string;
  weight?: 0;
}

/** One line of a fine-tuning file, or nothing for an episode without a step to learn from. */
export function exampleOf(episode: Episode): { messages: Message[]; tools: object[] } | undefined {
  const turns = turnsOf(episode);
  const tools = offeredIn(episode).map(functionOf);
  const messages: Message[] = [{ role: "system", content: GROUND_RULES }];
  for (const [index, turn] of turns.entries()) {
    if (typeof turn === "string") messages.push({ role: "user", content: turn });
    else if (turn.says !== undefined) messages.push({ role: "assistant", content: turn.says });
    // The format refuses a whole file over one call whose name or arguments are malformed.
    else if (turn.input && /^[\w-]{1,64}$/.test(turn.tool)) {
      const id = `call_${index}`;
      const call = { name: turn.tool, arguments: JSON.stringify(turn.input) };
      // A refused call stays as context for the recovery from it, and is not itself trained on.
      const weight = turn.row.observation.accepted ? undefined : 0;
      messages.push({ role: "assistant", tool_calls: [{ id, type: "function", function: call }], weight });
      messages.push({ role: "tool", tool_call_id: id, content: turn.result });
    }
  }
  const end = messages.findLastIndex(({ role, weight }) => role === "assistant" && weight === undefined);
  return end < 0 || messages[1]?.role !== "user" ? undefined : { messages: messages.slice(0, end + 1), tools };
}
