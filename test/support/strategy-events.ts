import { foldLedger } from "../../projections/strategies/strategy-log.ts";

let serial = 0;

export const strategy = (id, { capabilities = [], ...fields } = {}) => ({
  id,
  family: id,
  name: id,
  description: "",
  slots: [],
  preconditions: [],
  steps: [],
  checks: [],
  dependencies: [],
  effects: { makes: "image", capabilities },
  ...fields,
});

export const saved = (...given) => ({ type: "strategy.saved", data: { strategy: strategy(...given) } });

/** An attempt on inputs that no other has had. */
export function tried(strategy, verdict, fields = {}) {
  const id = `attempt ${++serial}`;
  const data = { id, run: id, strategy, family: strategy, capabilities: [], inputs: id, verdict, usd: 0, ms: 1 };
  return { type: "strategy.tried", data: { ...data, ...fields } };
}

/** The failures come first. */
export const record = (strategy, successes, uses, fields) =>
  Array.from({ length: uses }, (_, index) => tried(strategy, index < uses - successes ? "fail" : "pass", fields));

export const strategyLog = (payloads, stream = "project") =>
  foldLedger(
    stream,
    payloads.map((payload, index) => ({
      ...structuredClone(payload),
      seq: index + 1,
      actor: "someone",
      at: new Date(index * 1_000).toISOString(),
    })),
  );
