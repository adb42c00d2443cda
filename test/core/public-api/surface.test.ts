import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import * as z from "zod";
import { Api } from "../../../client/sdk/index.ts";
import { LibraryApi } from "../../../client/sdk/library.ts";
import { Project } from "../../../client/sdk/project.ts";
import { TextEditor } from "../../../client/sdk/text-editor.ts";
import { Payload } from "../../../schema/events.ts";
import { jsonSchemaOf } from "../../../server/agents/plugins/tool-listing.ts";
import { SettingsFile } from "../../../server/agents/settings/settings.ts";
import { createProgram } from "../../../server/cli/program.ts";
import { SCHEMAS } from "../../../server/transport/http/routes/trajectories.ts";
import { TASK_TOOLS } from "../../../server/transport/mcp/calls.ts";
import { SCRIPTS, TOOLS } from "../../support/built-in.ts";
import { eventBreaks, inputBreaks, nameBreaks, openApiBreaks, outputBreaks } from "../../support/compatibility.ts";
import { serve } from "../../support/server.ts";
import { settingsInSource } from "../../support/source.ts";

const schemaOf = (schema) => z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });

function membersOf(prototype) {
  if (prototype === Object.prototype) return [];
  const own = Object.getOwnPropertyNames(prototype).filter((name) => name !== "constructor");
  return [...own, ...membersOf(Object.getPrototypeOf(prototype))].sort();
}

function flagsOf(command, above = []) {
  const words = [...above, command.name()];
  return [
    [words.join(" "), command.options.flatMap(({ short, long }) => [short ?? [], long]).flat()],
    ...command.commands.flatMap((child) => flagsOf(child, words)),
  ];
}

const exportsOf = (file) =>
  [...readFileSync(file, "utf8").matchAll(/^export (?:(?:type )?\{([^}]*)|(?:\* as|interface|async function) (\w+))/gm)]
    .flatMap(([, list, name]) => name ?? list.match(/\w+(?=\s*(,|$))/g))
    .sort();

const fieldsOf = (file, type) =>
  readFileSync(file, "utf8")
    .match(new RegExp(`^export interface ${type} \\{([^]*?)^\\}`, "m"))[1]
    .match(/(?<=^ {2})\w+/gm)
    .sort();

const names = () => ({
  ...Object.fromEntries(flagsOf(createProgram())),
  environment: settingsInSource(),
  "pentimento/client": readFileSync("client/sdk/index.ts", "utf8")
    .match(/\w+(?=,| })/g)
    .sort(),
  "pentimento/plugin": exportsOf("server/plugin.ts"),
  "pentimento/server": exportsOf("server/index.ts"),
  Pentimento: fieldsOf("server/index.ts", "Pentimento"),
  ...Object.fromEntries(
    ["PentimentoOptions", "HostUser", "HostRequest"].map((type) => [type, fieldsOf("server/options.ts", type)]),
  ),
  Api: membersOf(Api.prototype),
  "Api.library": membersOf(LibraryApi.prototype),
  Project: membersOf(Project.prototype).filter((name) => !["emit", "destroy"].includes(name)),
  TextEditor: membersOf(TextEditor.prototype).filter((name) => !["emit", "destroy"].includes(name)),
});

const SURFACE = {
  openapi: [openApiBreaks, async () => (await (await serve()).http("GET", "/openapi.json")).body],
  events: [
    eventBreaks,
    () => Object.fromEntries(Payload.options.map(({ shape }) => [shape.type.value, schemaOf(shape.data)])),
  ],
  records: [
    outputBreaks,
    () =>
      Object.fromEntries(
        [...SCHEMAS].filter(([name]) => name !== "event.json").map(([name, schema]) => [name, schemaOf(schema)]),
      ),
  ],
  inputs: [
    inputBreaks,
    () => ({
      "agents.yaml": schemaOf(SettingsFile),
      ...Object.fromEntries(TASK_TOOLS.map(({ name, input }) => [name, input])),
      ...Object.fromEntries([...TOOLS, ...SCRIPTS].map(({ id, name, input }) => [id ?? name, jsonSchemaOf(input)])),
    }),
  ],
  names: [nameBreaks, names],
};

test.for(Object.keys(SURFACE))("docs/api/%s.json still holds, and is up to date", async (part) => {
  const [breaks, describe] = SURFACE[part];
  const file = `docs/api/${part}.json`;
  const now = `${JSON.stringify(await describe(), null, 1)}\n`;

  expect(breaks(JSON.parse(readFileSync(file, "utf8")), JSON.parse(now)), "This breaks released programs").toEqual([]);
  await expect(now, "Nothing breaks. Record the additions with `npm run surface`").toMatchFileSnapshot(
    `../../../${file}`,
  );
});
