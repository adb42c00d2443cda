import type { AgentSettings } from "../../agents/settings/settings.ts";
import { serviceFor } from "../../creative/generation/services.ts";

/** Patterns for secrets and e-mail addresses. Every repetition is bounded, so no text can make them slow. */

/** In a text that holds JSON, a line begins after the two characters `\n`. */
export const AFTER_ESCAPE = String.raw`(?<=\\[nrt])`;
const START = `(?:(?<![A-Za-z0-9])|${AFTER_ESCAPE})`;

const PREFIXED = [
  "pt_", // Pentimento
  "sk-", // OpenAI, Anthropic
  "[sr]k_(?:live|test)_", // Stripe
  "gh[pousr]_",
  "github_pat_",
  "glpat-",
  "hf_",
  "npm_",
  "xox[abeprs]-", // Slack
  "AIza", // Google
  "A[KS]IA", // AWS
].join("|");

const SECRET_NAME = "pass(?:word|phrase|wd)|secret|token|(?:api|access|private)[ _-]?key|authorization|credentials?";

/** A pattern's first capture group, if it has one, is kept in the redacted text. */
export const SECRETS: readonly RegExp[] = [
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----[\s\S]{0,16000}?(?:-----END [A-Z ]{0,50}-----|$)/g,
  new RegExp(String.raw`${START}(?:${PREFIXED})(?:[\w-]{16,500}|[\w-]{4,15}(?=…))`, "g"),
  new RegExp(String.raw`${START}eyJ[\w-]{8,2000}\.[\w-]{8,8000}\.[\w-]{0,2000}`, "g"),
  /((?:Bearer|Basic) )(?=[\w.~+/-]{0,500}[\d=])[\w.~+/=-]{12,4000}/g,
  /(:\/\/)[^\s/:@]{0,200}:[^\s/@]{1,200}(?=@)/g,
  new RegExp(
    String.raw`((?:${SECRET_NAME})(?:\\?["'])? ?[:=] ?(?:\\?["'])?)(?!\[secret\]|Bearer |Basic )(?:(?<=["'])[^"'\n\\]{4,500}|(?=[^\s"',;&]{0,500}[\d_!@#$%^*+/=-])[^\s"',;&\\]{6,500})`,
    "gi",
  ),
  /((?:password|passphrase)(?: is |: ?| ?= ?))(?!\[secret\])[^\s"',;\\]{4,200}/gi,
];

/** A field whose whole value is a secret. */
export const SECRET_FIELD = new RegExp(`(?:${SECRET_NAME})$`, "i");

/**
 * An e-mail address, also one that an excerpt has truncated. The letter of a preceding escape such as `\n` is excluded.
 */
export const ADDRESS =
  /(?!(?<=\\)[nrt])[\p{L}\p{N}._%+-]{1,64}@(?:[\p{L}\p{N}-]{1,63}(?:\.[\p{L}\p{N}-]{1,63}){0,8}\.\p{L}{2,24}|[\p{L}\p{N}.-]{0,100}(?=…))/gu;

/** A shorter key is a placeholder, such as local servers take, and may well be a common word. */
const LEAST_KEY = 12;

/** The keys that this server sends to models, media services and MCP servers, any of which might echo them. */
export function secretsOf(settings: AgentSettings): string[] {
  const services = [
    ...settings.profiles.values(),
    ...(["image", "speech", "video"] as const).map((medium) => serviceFor(medium, settings)),
  ];
  const passed = Object.values(settings.mcp).flatMap((entry) =>
    Object.values(("url" in entry ? entry.headers : entry.env) ?? {}),
  );
  const keys = [
    ...services.map((service) => service?.key ?? ""),
    ...passed.map((value) => value.replace(/^(?:Bearer|Basic) /i, "")),
  ];
  return keys.filter((key) => key.length >= LEAST_KEY);
}
