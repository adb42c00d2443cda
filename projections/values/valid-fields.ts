import type * as z from "zod";
import { isPlainObject } from "../../schema/values.ts";
import { clip } from "./excerpt.ts";

/** Reads free-form `params` field by field, so that one bad field does not discard the others. Each is named in `problems`. */
export function validFields<Schema extends z.ZodObject>(
  schema: Schema,
  given: unknown,
  what: string,
): { fields: Partial<z.output<Schema>>; problems: string[] } {
  const known = Object.keys(schema.shape).join(", ");
  if (given === undefined || given === null) return { fields: {}, problems: [] };
  if (!isPlainObject(given))
    return { fields: {}, problems: [`The ${what} is ignored: it must be an object of ${known}.`] };
  const [fields, problems] = [{}, [] as string[]];
  for (const [key, value] of Object.entries(given)) {
    const { data, error } = schema.safeParse({ [key]: value });
    const reason = Object.hasOwn(schema.shape, key) ? error?.issues[0]?.message : `the fields are ${known}`;
    if (error) problems.push(`The ${what}'s "${clip(key, 60)}" is ignored: ${reason}.`);
    else Object.assign(fields, data);
  }
  return { fields, problems };
}
