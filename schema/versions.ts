import { EVENT_TYPES, type EventType } from "./events.ts";

/** For each type, the steps that lift its data from version 1 to 2, from 2 to 3, and so on. */
export type Upcasts = Partial<Record<EventType, ((data: unknown) => unknown)[]>>;

/** Stored events keep their shape. To change a type's data, add a step here: that alone raises its version. */
const UPCASTS: Upcasts = {};

const KNOWN_TYPES: ReadonlySet<string> = new Set(EVENT_TYPES);
const isKnownType = (type: string): type is EventType => KNOWN_TYPES.has(type);

export const versionOf = (type: EventType, upcasts: Upcasts = UPCASTS): number => (upcasts[type]?.length ?? 0) + 1;

/** False for an event from a newer version of Pentimento. */
export const isReadable = ({ type, v }: { type: string; v: number }): boolean =>
  isKnownType(type) && v <= versionOf(type);

/** The event in today's shape, or nothing if it comes from a newer version of Pentimento. */
export function upcast<Stored extends { type: string; v: number; data: unknown }>(
  event: Stored,
  upcasts: Upcasts = UPCASTS,
): Stored | undefined {
  if (!isKnownType(event.type)) return undefined;
  const v = versionOf(event.type, upcasts);
  if (event.v >= v) return event.v === v ? event : undefined;
  const steps = upcasts[event.type]?.slice(event.v - 1) ?? [];
  return { ...event, v, data: steps.reduce((data, step) => step(data), event.data) };
}
