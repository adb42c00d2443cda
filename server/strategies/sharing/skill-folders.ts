import { stringify } from "yaml";
import { isRequired } from "../../../projections/strategies/binding.ts";
import { withRemedy } from "../../../projections/strategies/retrieval.ts";
import {
  allEvidence,
  isOffered,
  recordOf,
  strategiesOf,
  type VisibleLibrary,
} from "../../../projections/strategies/statistics.ts";
import { clip } from "../../../projections/values/excerpt.ts";
import type { Evidence } from "../../../schema/library-api.ts";
import type { Strategy } from "../../../schema/strategy.ts";
import { warningOf } from "../library/advice.ts";
import { zipOf } from "./bundle.ts";

/** The format allows 64 lower-case letters, digits and single hyphens, and the folder must have the same name. */
function skillName({ id, name }: Strategy): string {
  const words = name.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  return `${words.join("-").slice(0, 40)}-${id}`.replace(/^-|-(?=-)/g, "").slice(-64);
}

/** What people wrote stays inside JSON strings, and JSON never has a line that could close the fence. */
const block = (value: unknown): string => `\`\`\`json\n${JSON.stringify(value, null, 2)}\n\`\`\``;

function skillOf(visible: VisibleLibrary, strategy: Strategy, failed: Evidence[]): string {
  const { id, name, description, slots, preconditions, dependencies } = strategy;
  const { tier, uses, successes, reliability } = recordOf(visible, id);
  const latest = [...new Map(failed.map((attempt) => [attempt.failure?.cause, attempt])).values()].slice(-5);
  const warnings = latest.map((attempt) => ({ ...warningOf(withRemedy(visible, attempt)), evidence: undefined }));
  const call = {
    strategy: id,
    slots: Object.fromEntries(slots.filter(isRequired).map((slot) => [slot.name, `<${slot.type}>`])),
  };
  const parts = [
    `---\n${stringify({ name: skillName(strategy), description: clip(`${name}. ${description}`.trim(), 1_024) })}---`,
    `This strategy is ${tier}. It passed ${successes} of ${uses} attempts, so its reliability is ${reliability.toFixed(2)}.`,
    "## Use",
    "On a Pentimento server that has it, call the MCP tool `use_strategy`. Pictures and other media are node ids.",
    block(call),
    "Elsewhere, take the steps in `strategy.json` in order, and check each result. `$slot` stands for a slot's value and `$step` for an earlier step's output.",
    "## Slots, preconditions and dependencies",
    block({ slots, preconditions, dependencies }),
    ...(warnings.length > 0 ? ["## What has failed on such tasks", block(warnings)] : []),
  ];
  return `${parts.join("\n\n")}\n`;
}

/** A zip with one `SKILL.md` folder for each strategy that has steps and is still offered. */
export function skillFolders(visible: VisibleLibrary): Uint8Array<ArrayBuffer> {
  const failures = allEvidence(visible).filter(({ verdict, retracted }) => verdict === "fail" && !retracted);
  const offered = strategiesOf(visible).filter(({ id, steps }) => steps.length > 0 && isOffered(recordOf(visible, id)));
  const files = offered.flatMap((strategy) => {
    const similar = ({ strategy: id, capabilities }: Evidence): boolean =>
      id === strategy.id || capabilities.some((capability) => strategy.effects.capabilities.includes(capability));
    return [
      [`${skillName(strategy)}/SKILL.md`, Buffer.from(skillOf(visible, strategy, failures.filter(similar)))],
      [`${skillName(strategy)}/strategy.json`, Buffer.from(`${JSON.stringify(strategy, null, 2)}\n`)],
    ];
  });
  return zipOf(Object.fromEntries(files));
}
