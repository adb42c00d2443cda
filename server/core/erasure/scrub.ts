import { ERASED } from "../../../schema/erasure.ts";
import { isPlainObject } from "../../../schema/values.ts";
import { Closeness } from "./quotes.ts";
import type { Survey } from "./survey.ts";

/** The fields of events that hold prose. All others are ids, numbers and fixed words, which folds depend on. */
const PROSE = new Set(
  `about cause default description detail error input label labels message name reason remedy request seen
   suggestion summary text title value`.split(/\s+/),
);
/** The fields, at any depth, that readers look things up by. */
const STRUCTURE = new Set("call failure id images node nodes nonce role tool wrote".split(" "));
/** In an object that stands for the erased node or comment, such as a tool's view of it or a refused draft. */
const CONTENT = new Set("error foreign prompt text title update url".split(" "));

function parsedJson(text: string): object | undefined {
  try {
    return /^\s*[[{]/.test(text) ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

/** A call's arguments and a tool's message are JSON in a string, which must still parse. Any other string is only text. */
function scrubJson(text: string, survey: Survey, closeness: Closeness): string {
  const json = parsedJson(text);
  if (!json) return survey.quotes.removeFrom(text, closeness);
  const scrubbed = JSON.stringify(scrub(json, survey, closeness));
  if (scrubbed === JSON.stringify(json)) return text;
  return scrubbed.length <= text.length ? scrubbed : survey.quotes.removeFrom(text, closeness);
}

/** A copy of any JSON without the erased content. */
export function scrub(value: unknown, survey: Survey, closeness: Closeness): unknown {
  if (typeof value === "string") return survey.quotes.removeFrom(value, closeness);
  if (Array.isArray(value)) return value.map((item) => scrub(item, survey, closeness));
  if (!isPlainObject(value)) return value;
  const { node, comment = node } = survey.target;
  const isTarget = value.id === comment || (node !== undefined && value.node === node);
  const scrubbed = Object.entries(value).map(([key, field]) => {
    if (isTarget && CONTENT.has(key) && typeof field === "string") {
      return [key, field.length < ERASED.length ? "*".repeat(field.length) : ERASED];
    }
    const isName =
      (STRUCTURE.has(key) || (key === "name" && "arguments" in value)) &&
      [field].flat().every((item) => typeof item === "string");
    if (isName) return [key, field];
    const isJson = typeof field === "string" && (key === "arguments" || (key === "text" && "call" in value));
    // A key that is not a plain word is data too, such as the heading of a column.
    const name = /^[a-z]+$/i.test(key) ? key : survey.quotes.removeFrom(key, Closeness.anywhere);
    return [name, isJson ? scrubJson(field, survey, closeness) : scrub(field, survey, closeness)];
  });
  return Object.fromEntries(scrubbed);
}

/** The same for an event's data, of which only the prose may change. */
export function scrubProse(value: unknown, survey: Survey, closeness: Closeness): unknown {
  if (Array.isArray(value)) return value.map((item) => scrubProse(item, survey, closeness));
  if (!isPlainObject(value)) return value;
  const isSlot = "type" in value;
  const scrubbed = Object.entries(value).map(([key, field]) => {
    if (key === "arguments" && typeof field === "string") return [key, scrubJson(field, survey, closeness)];
    const isProse = PROSE.has(key) && !(key === "name" && isSlot);
    return [key, (isProse ? scrub : scrubProse)(field, survey, closeness)];
  });
  return Object.fromEntries(scrubbed);
}
