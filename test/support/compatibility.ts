import { isDeepStrictEqual } from "node:util";

const PROSE = new Set(["description", "summary", "title", "examples", "$schema"]);
const LOWER = new Set(["minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties"]);
const UPPER = new Set(["maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties"]);
const LIMITING = new Set([...LOWER, ...UPPER, "pattern", "format", "multipleOf"]);
const NARROWING = new Set([...LIMITING, "type", "enum", "const", "not", "allOf"]);
const BY_NAME = new Set(["properties", "$defs"]);

const absent = (wanted = [], given = []) => [wanted].flat().filter((item) => ![given].flat().includes(item));
const variantsOf = (schema) => schema.oneOf ?? schema.anyOf ?? [schema];
const tagOf = ({ properties = {} }) => Object.values(properties).find((field) => "const" in field)?.const;

/** Every old variant must be compatible with some new one. A tagged variant is compared with those that have its tag. */
function variantBreaks(was, now, use, at) {
  const kept = variantsOf(was).flatMap((old, index) => {
    const name = `${at}(${tagOf(old) ?? index})`;
    const tries = variantsOf(now)
      .filter((variant) => tagOf(variant) === tagOf(old))
      .map((variant) => schemaBreaks(old, variant, use, name));
    return tries.sort((a, b) => a.length - b.length)[0] ?? [`${name} is gone`];
  });
  const widened = use === "read" && variantsOf(was).length === 1 && variantsOf(now).length > 1;
  return widened ? [...kept, `${at} may now be something else`] : kept;
}

function keywordBreaks(key, old, value, use, at) {
  const listed = (items, words) => items.map((item) => `${at}: ${JSON.stringify(item)} ${words}`);
  if (PROSE.has(key) || isDeepStrictEqual(old, value)) return [];
  if (BY_NAME.has(key)) return eachBreaks(old, value, `${at}.`, (a, b, path) => schemaBreaks(a, b, use, path));
  if (key === "required") {
    return use === "sent"
      ? listed(absent(value, old), "is now required")
      : listed(absent(old, value), "may now be missing");
  }
  if (use === "read" && LIMITING.has(key)) return [];
  if (old === undefined) {
    const narrows = NARROWING.has(key) || (key === "additionalProperties" && value === false);
    return use === "sent" && narrows ? [`${at} has a new ${key}`] : [];
  }
  if (value === undefined && use === "sent" && NARROWING.has(key)) return [];
  if (key === "enum") return listed(absent(old, value), "is gone");
  if (key === "type" && use === "sent") return listed(absent(old, value), "is gone");
  if ((LOWER.has(key) && value < old) || (UPPER.has(key) && value > old) || old === false) return [];
  if (typeof old === "object" && typeof value === "object") return schemaBreaks(old, value, use, `${at}[${key}]`);
  return [`${at}: ${key} was ${JSON.stringify(old)} and is ${JSON.stringify(value)}`];
}

/**
 * How a change of a JSON Schema breaks a program, which either has `sent` such values or `read` them.
 * New fields, new variants and new values of an enum break nothing: programs are told to expect them.
 */
export function schemaBreaks(was, now, use, at = "") {
  if ([was, now].some((schema) => schema.oneOf ?? schema.anyOf)) return variantBreaks(was, now, use, at);
  const keys = new Set([...Object.keys(was), ...Object.keys(now)]);
  return [...keys].flatMap((key) => keywordBreaks(key, was[key], now[key], use, at));
}

function eachBreaks(was = {}, now = {}, at, compare) {
  return Object.entries(was).flatMap(([name, old]) =>
    name in now ? compare(old, now[name], at + name) : [`${at}${name} is gone`],
  );
}

const parametersOf = ({ parameters = [] }) => ({
  properties: Object.fromEntries(parameters.map(({ name, schema }) => [name, schema])),
  required: parameters.filter(({ required }) => required).map(({ name }) => name),
});

const contentBreaks = (was, now, use, at) =>
  eachBreaks(was?.content, now?.content, `${at} `, (a, b, path) => schemaBreaks(a.schema, b.schema, use, path));

function operationBreaks(was, now, at) {
  return [
    ...schemaBreaks(parametersOf(was), parametersOf(now), "sent", `${at} parameters`),
    ...(now.requestBody?.required && !was.requestBody?.required ? [`${at} now needs a body`] : []),
    ...contentBreaks(was.requestBody, now.requestBody, "sent", `${at} body`),
    ...eachBreaks(was.responses, now.responses, `${at} `, (a, b, path) => contentBreaks(a, b, "read", path)),
  ];
}

const bothWays = (was, now, at) => [...new Set(["sent", "read"].flatMap((use) => schemaBreaks(was, now, use, at)))];

export const openApiBreaks = (was, now) => [
  ...eachBreaks(was.paths, now.paths, "", (a, b, path) => eachBreaks(a, b, `${path} `, operationBreaks)),
  ...eachBreaks(was.components?.responses, now.components?.responses, "", (a, b, at) =>
    contentBreaks(a, b, "read", at),
  ),
  ...eachBreaks(was.components?.schemas, now.components?.schemas, "", bothWays),
];

/** Events are proposed by programs, stored for good and read back, so they must hold both ways. */
export const eventBreaks = (was, now) => eachBreaks(was, now, "", bothWays);

export const inputBreaks = (was, now) => eachBreaks(was, now, "", (a, b, at) => schemaBreaks(a, b, "sent", at));

export const nameBreaks = (was, now) =>
  eachBreaks(was, now, "", (a, b, at) => absent(a, b).map((name) => `${at}: ${name} is gone`));

export const outputBreaks = (was, now) => eachBreaks(was, now, "", (a, b, at) => schemaBreaks(a, b, "read", at));
