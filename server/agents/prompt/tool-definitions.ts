import type { ToolListing } from "../../../schema/manifest.ts";
import { bytesOf, type Prompt } from "../models/prompt.ts";
import { loadSkill } from "../tools/run/skill.ts";
import type { CompletedTurn } from "./conversation.ts";

const MAX_SHARE_OF_PROMPT = 0.5;

/** `x-kinds` is for the app's forms, and some providers refuse a keyword that they do not know. */
const withoutHints = (key: string, value: unknown): unknown => (key === "x-kinds" ? undefined : value);

/**
 * The tools that a prompt describes. If they would crowd a small model's window, a generation, native or library tool is
 * described only once the request, or the skill that was last loaded, names it.
 */
export function describedTools(
  granted: ToolListing[],
  request: string,
  turns: CompletedTurn[],
  maxBytes: number,
): Prompt["tools"] {
  const described = (tools: ToolListing[]): Prompt["tools"] =>
    tools.map(({ name, description, input }) => ({
      name,
      description,
      input: JSON.parse(JSON.stringify(input, withoutHints)),
    }));
  const all = described(granted);
  if (bytesOf(all) <= maxBytes * MAX_SHARE_OF_PROMPT) return all;
  const loaded = turns.findLast(({ turn }) => turn.calls.some(({ name }) => name === loadSkill.name));
  const named = request + JSON.stringify(loaded?.results ?? "");
  const isSpecial = ({ family }: ToolListing): boolean => ["generation", "native", "library"].includes(family);
  if (granted.every(isSpecial)) return all;
  return described(granted.filter((tool) => !isSpecial(tool) || named.includes(tool.name)));
}
