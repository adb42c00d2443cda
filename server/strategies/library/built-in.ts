import { emptyStrategyLog, type StrategyLog } from "../../../projections/strategies/strategy-log.ts";
import type { ServerManifest } from "../../../schema/manifest.ts";
import { messageOf } from "../../../schema/refusal.ts";
import type { Slot, Strategy } from "../../../schema/strategy.ts";
import { isPlainObject } from "../../../schema/values.ts";
import type { Registry } from "../../agents/plugins/registry.ts";
import { seal } from "../blueprints/identity.ts";

const BUILT_IN = "built-in";

function slotsOf({ properties }: ServerManifest["scripts"][number]["input"]): Slot[] {
  return Object.entries(isPlainObject(properties) ? properties : {}).map(([name, field]) => {
    const { type, description, "x-kinds": kinds } = isPlainObject(field) ? field : ({} as Record<string, unknown>);
    const plain = type === "string" ? "text" : type === "number" || type === "integer" ? "number" : "json";
    return {
      name,
      type: !kinds ? plain : String(kinds) === "image" ? "image" : "node",
      optional: true,
      ...(type === "array" && { many: true }),
      ...(typeof description === "string" && { about: description }),
    };
  });
}

/** The strategies that plugins register, as code or as steps. Their ids are names, and stay when they are improved. */
export function builtIn({ scripts, blueprints, manifest }: Registry): StrategyLog {
  const templates = manifest.scripts.flatMap(({ id, name, description, input }): Strategy[] => {
    const { effects } = scripts.get(id) ?? {};
    const form = { slots: slotsOf(input), preconditions: [], steps: [], checks: [] };
    return effects
      ? [{ id, family: id, name, description, ...form, effects, dependencies: [{ kind: "script", name: id }] }]
      : [];
  });
  const starters = Array.from(blueprints.values(), ({ id, ...blueprint }) => {
    try {
      return { ...seal(blueprint), id };
    } catch (cause) {
      throw new Error(`A plugin's strategy "${id}" cannot be used. ${messageOf(cause)}`, { cause });
    }
  });
  const log = emptyStrategyLog(BUILT_IN);
  for (const strategy of [...templates, ...starters]) log.entries.set(strategy.id, { strategy, actor: BUILT_IN });
  return log;
}
