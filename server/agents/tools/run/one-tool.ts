import * as z from "zod";
import { Id, Params } from "../../../../schema/values.ts";
import { defineScript } from "../../plugins/script.ts";

export const oneTool = defineScript({
  id: "tool",
  name: "Tool",
  description: "Call one tool, as when a person presses its button.",
  input: z.strictObject({ tool: Id, arguments: Params.default({}) }),
  async run({ call }, input) {
    await call(input.tool, input.arguments);
    return undefined;
  },
});
