import { expect, test } from "vitest";
import { structureFaults } from "../../lint/structure.ts";

test("imports that point down, or stay in a folder, pass", () => {
  expect(
    structureFaults({
      "server/agents/a.ts": 'import "../core/b.ts"; import "./c.ts"; import "node:fs"; import "../../schema/d.ts";',
      "server/agents/c.ts": 'import type { A } from "./a.ts";',
      "server/cli/e.ts": 'import "../server.ts"; import "pentimento/client";',
    }),
  ).toEqual([]);
});

test.for([
  ["schema/a.ts", 'import "../projections/canvas/b.ts";', "which schema may not"],
  ["server/core/a.ts", 'import "pentimento/client";', "which server may not"],
  ["client/web/ui/a.tsx", 'export * from "../../../events/b.ts";', "which client/web may not"],
  ["client/sdk/a.ts", 'import "../../projections/render/b.ts";', "imports the renderer"],
  ["projections/canvas/a.ts", 'import "node:fs";', "runs in browsers"],
  ["server/agents/a.ts", 'import type { B } from "../creative/b.ts";', "from a higher layer"],
  ["server/platform/a.ts", 'const b = () => import("../core/b.ts");', "from a higher layer"],
  ["server/transport/a.ts", 'type B = import("../server.ts").B;', "from a higher layer"],
  ["projections/canvas/a.ts", 'export { b } from "../rules/b.ts";', "from a higher layer"],
  ["client/web/state/a.ts", 'import "../features/deck/b.ts";', "from a higher layer"],
  ["projections/loose.ts", "", "is in no layer"],
])("%s with `%s` fails", ([file, source, fault]) => {
  expect(structureFaults({ [file]: source })).toEqual([expect.stringContaining(fault)]);
});

test("a circle of folders fails at any depth, though no file is in a circle and one import is of a type", () => {
  expect(
    structureFaults({
      "server/creative/deck/a.ts": 'import "../site/deep/b.ts";',
      "server/creative/site/c.ts": 'import "../film/d.ts";',
      "server/creative/film/e.ts": 'import type { F } from "../deck/f.ts";',
    }),
  ).toEqual([expect.stringMatching(/circle: .*a\.ts.*c\.ts.*e\.ts/)]);
});

test("a folder's own files count as one, so a subfolder that they use cannot use them", () => {
  expect(
    structureFaults({ "events/a.ts": 'import "./sqlite/b.ts";', "events/sqlite/c.ts": 'import "../d.ts";' }),
  ).toEqual([expect.stringContaining("circle")]);
});

test("a type name is exported once", () => {
  expect(
    structureFaults({ "schema/a.ts": "export type Run = 1;", "events/b.ts": "export interface Run {}\ntype Own = 1;" }),
  ).toEqual(["events/b.ts exports the type Run, as schema/a.ts does."]);
});
