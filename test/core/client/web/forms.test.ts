import { expect, test } from "vitest";
import * as z from "zod";
import { controlFor, fieldsOf } from "../../../../client/web/features/make/controls.ts";
import { toolFormsIn } from "../../../../client/web/features/make/tool-forms.ts";
import { serveCreative } from "../../../support/making.ts";

/** The paths of the values for which a form can only ask "what kind of value?". */
function openValues(schema, path) {
  const control = controlFor(schema);
  if (control.isOpen) return [path];
  if (control.kind === "either") return control.options.flatMap((option) => openValues(option, path));
  if (control.item) return openValues(control.item, `${path}[]`);
  return (control.fields ?? []).flatMap((field) => openValues(field, `${path}.${field.name}`));
}

test("every input of every tool, template and strategy that a person can run has a control of its own kind", async () => {
  const address = "http://127.0.0.1:1";
  const { admin, id } = await serveCreative(
    {},
    { OPENAI_API_KEY: "k", ARK_API_KEY: "k", SEARXNG_URL: address, COMFYUI_URL: address },
  );
  const { manifest, grant } = await admin.manifest(id);
  const forms = toolFormsIn(manifest, grant);
  expect(forms.map(({ id }) => id)).toEqual(expect.arrayContaining(["generate_image", "search_web", "comfyui_run"]));
  expect(
    forms.flatMap(({ id, fields }) => fields.flatMap((field) => openValues(field, `${id}.${field.name}`))),
  ).toEqual([
    // What these take is up to the tool, strategy or ComfyUI node that is named beside them.
    "across-a-clip.with[]",
    "comfyui_compose.parts[].graph[].inputs[]",
    "comfyui_compose.parts[].slots[]",
    "comfyui_compose.parts[].settings[]",
    "comfyui_run.graph[].inputs[]",
  ]);
  const { strategies } = await admin.library.strategies({ project: id });
  const slots = strategies.flatMap(({ isScript, slots }) => (isScript ? [] : slots));
  expect(slots.length).toBeGreaterThan(5);
  expect(slots.filter(({ type }) => type === "json")).toEqual([]);
});

test("a plugin's nullable, tuple, union and free-form inputs have controls too", () => {
  const input = z.object({
    note: z.string().nullable(),
    point: z.tuple([z.number(), z.number()]),
    mode: z.discriminatedUnion("is", [z.object({ is: z.literal("a") }), z.object({ is: z.literal("b") })]),
    anything: z.json(),
  });
  const [note, point, mode, anything] = fieldsOf(z.toJSONSchema(input)).map(controlFor);
  expect([note.kind, point.kind, controlFor(point.item).kind, mode.options.length]).toEqual([
    "text",
    "list",
    "number",
    2,
  ]);
  expect(anything.options.map((option) => controlFor(option).kind)).toEqual([
    "text",
    "number",
    "choice",
    "list",
    "named",
  ]);
});
