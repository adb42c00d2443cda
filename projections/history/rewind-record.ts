import type { Edge } from "../../schema/edge.ts";
import { isSame } from "../values/equality.ts";
import type { Transition } from "./changes.ts";

/** A record as it would be without some transitions, and why any of them could not be taken back. */
export interface Rewound<Value> {
  target?: Value;
  reasons: string[];
}

/** Fields that change as one: if someone has changed either since, both stay. */
type FieldGroup<Value> = readonly (keyof Value & string)[];

export const agree = <Value>(a: Value, b: Value, fields: readonly (keyof Value)[]): boolean =>
  fields.every((field) => isSame(a[field], b[field]));

export const EDGE_IDENTITY = ["from", "to", "actor", "seq"] as const;
export const isSameEdge = (a?: Edge, b?: Edge): boolean => !!a && !!b && agree(a, b, EDGE_IDENTITY);

export const DELETED_SINCE = "it has been deleted since";
export const ID_TAKEN = "something else has its id now";

/** Resets each group of fields that went from `before` to `after`, unless it has been changed again. */
export function rewindFields<Value extends object>(
  now: Value,
  before: Value,
  after: Value,
  groups: readonly FieldGroup<Value>[],
  reasons: string[],
): Value {
  const target = { ...now };
  for (const fields of groups) {
    if (agree(before, after, fields) || agree(before, now, fields)) continue;
    if (!agree(after, now, fields)) {
      reasons.push(`its ${fields[0] === "x" ? "position" : fields[0]} has been changed since`);
      continue;
    }
    for (const field of fields) {
      if (before[field] === undefined) delete target[field];
      else target[field] = before[field];
    }
  }
  return target;
}

/** Walks back through a record's transitions. Two values are the same record if they agree in `identity`. */
export function rewindRecord<Value extends object>(
  now: Value | undefined,
  transitions: readonly Transition<Value>[],
  identity: FieldGroup<Value>,
  fields: FieldGroup<Value>,
  groups: readonly FieldGroup<Value>[] = fields.map((field) => [field]),
): Rewound<Value> {
  const isSameRecord = (a?: Value, b?: Value): boolean => !!a && !!b && agree(a, b, identity);
  const reasons: string[] = [];
  let target = now;
  for (const { before, after } of transitions.toReversed()) {
    if (before && after && isSameRecord(before, after)) {
      if (target && isSameRecord(target, after)) target = rewindFields(target, before, after, groups, reasons);
      else reasons.push(DELETED_SINCE);
      continue;
    }
    if (target && after && isSameRecord(target, after)) {
      if (agree(target, after, fields)) target = undefined;
      else reasons.push("it has been changed since");
    }
    if (before && target && !isSameRecord(target, before)) reasons.push(ID_TAKEN);
    target ??= before;
  }
  return { target, reasons: now || target || transitions[0]?.before ? reasons : [] };
}
