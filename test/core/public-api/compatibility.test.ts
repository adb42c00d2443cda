import { expect, test } from "vitest";
import * as z from "zod";
import { nameBreaks, openApiBreaks, schemaBreaks } from "../../support/compatibility.ts";

const text = z.string();
const tagged = (type, shape = {}) => z.object({ type: z.literal(type), ...shape });

test.for([
  ["a new optional field", { a: text }, { a: text, b: text.optional() }, []],
  ["new words", { a: text }, { a: text.describe("Anything") }, []],
  ["a new value", { a: z.enum(["x", "y"]) }, { a: z.enum(["x", "y", "z"]) }, []],
  ["a new variant", { a: tagged("x").or(tagged("y")) }, { a: z.union([tagged("w"), tagged("x"), tagged("y")]) }, []],
  ["a higher limit", { a: text.max(5) }, { a: text.max(9) }, []],
  ["a lifted limit", { a: text.max(5) }, { a: text }, []],
  ["a new required field", { a: text }, { a: text, b: text }, ["sent"]],
  ["a lower limit", { a: text.max(9) }, { a: text.max(5) }, ["sent"]],
  ["a new limit", { a: z.array(text) }, { a: z.array(text.min(1)) }, ["sent"]],
  ["a field that becomes optional", { a: text }, { a: text.optional() }, ["read"]],
  ["a field that becomes nullable", { a: text }, { a: text.nullable() }, ["read"]],
  ["a lost field, even one named like a keyword", { title: text.optional() }, {}, ["sent", "read"]],
  ["a lost value", { a: z.enum(["x", "y"]) }, { a: z.enum(["x", "z"]) }, ["sent", "read"]],
  ["a lost variant", { a: tagged("x").or(tagged("y")) }, { a: tagged("x").or(tagged("z")) }, ["sent", "read"]],
  ["another type", { a: text }, { a: z.number() }, ["sent", "read"]],
  ["another default", { a: text.default("x") }, { a: text.default("y") }, ["sent", "read"]],
])("%s breaks exactly those who it should", ([, was, now, broken]) => {
  const [before, after] = [was, now].map((shape) => z.toJSONSchema(z.strictObject(shape), { io: "input" }));

  expect(["sent", "read"].filter((use) => schemaBreaks(before, after, use).length > 0)).toEqual(broken);
});

test("a break says where it is", () => {
  const json = (shape) => ({ content: { "application/json": { schema: z.toJSONSchema(z.object(shape)) } } });
  const was = { "/a": { get: { responses: { 200: json({ head: z.number() }) } }, put: {} }, "/b": { post: {} } };
  const parameters = [{ name: "at", required: true, schema: {} }];
  const now = {
    "/a": { get: { parameters, responses: { 200: json({}) } } },
    "/b": { post: { requestBody: { required: true } } },
  };

  expect(openApiBreaks({ paths: was }, { paths: now })).toEqual([
    '/a get parameters: "at" is now required',
    "/a get 200 application/json.head is gone",
    '/a get 200 application/json: "head" may now be missing',
    "/a put is gone",
    "/b post now needs a body",
  ]);
  expect(nameBreaks({ serve: ["--port"] }, { serve: ["--host"] })).toEqual(["serve: --port is gone"]);
});
