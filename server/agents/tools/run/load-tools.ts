import * as z from "zod";
import { notFound, Refused } from "../../../../schema/refusal.ts";
import { MODEL } from "../../../../schema/run.ts";
import { Id } from "../../../../schema/values.ts";
import { checkTool } from "../../plugins/permission.ts";
import { defineTool } from "../../plugins/tool.ts";

/** It only checks the names. The next prompt describes the tools that its result names. */
export const loadTools = defineTool({
  name: "load_tools",
  description:
    "Add tools from the list of more tools to those that you can call. Name all that the work needs at once.",
  family: "run",
  effects: [],
  drivers: [MODEL],
  input: z.strictObject({ names: z.array(Id).min(1).max(12) }),
  run({ names }, { canvas, run, registry }) {
    const loaded = [...new Set(names)];
    for (const name of loaded) {
      const tool = registry.tools.get(name);
      const advice = registry.unavailable.get(name) ?? "Use one of the listed tools.";
      const refusal =
        tool && tool.kind !== "response"
          ? checkTool(canvas, run.actor, tool)
          : notFound(`There is no tool "${name}". ${advice}`);
      if (refusal) throw new Refused(refusal);
    }
    return { summary: `Loaded ${loaded.join(", ")}`, result: { loaded } };
  },
});
