import { emptyLedger, type Ledger } from "../../../projections/strategies/strategy-log.ts";
import type { Offer } from "../../../schema/manifest.ts";
import type { Slot, Strategy } from "../../../schema/strategy.ts";
import { isPlainObject } from "../../../schema/values.ts";
import type { Toolbox } from "../../agents/plugins/registry.ts";
import { seal } from "./identity.ts";
import { STARTERS } from "./starters.ts";

const BUILT_IN = "built-in";

function slotsOf({ properties }: Offer["scripts"][number]["input"]): Slot[] {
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

/** The templates that are code, and the starter strategies. Their ids are names, and stay when they are improved. */
export function builtIn({ scripts, offer }: Toolbox): Ledger {
  const templates = offer.scripts.flatMap(({ id, name, description, input }): Strategy[] => {
    const { effects } = scripts.get(id) ?? {};
    const form = { slots: slotsOf(input), preconditions: [], steps: [], checks: [] };
    return effects
      ? [{ id, family: id, name, description, ...form, effects, dependencies: [{ kind: "script", name: id }] }]
      : [];
  });
  const starters = Object.entries(STARTERS).map(([id, blueprint]) => ({ ...seal(blueprint), id }));
  const ledger = emptyLedger(BUILT_IN);
  for (const strategy of [...templates, ...starters]) ledger.entries.set(strategy.id, { strategy, actor: BUILT_IN });
  return ledger;
}
