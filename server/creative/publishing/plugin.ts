import * as z from "zod";
import { chainOf } from "../../../projections/canvas/members.ts";
import { nameOf } from "../../../projections/canvas/naming.ts";
import { Id, Name } from "../../../schema/values.ts";
import type { Plugin } from "../../agents/plugins/plugin.ts";
import { defineTool } from "../../agents/plugins/tool.ts";
import { draftPublication, draftUpdate } from "./change.ts";
import { gatherWork } from "./gather.ts";

/** Its result is stored with the run, where every member can read it, so it holds the publication's id and no link. */
export const publish = defineTool({
  name: "publish",
  description: "Share a deck, site, film or picture by a link that needs no account. A person must approve.",
  family: "native",
  effects: ["writes", "outside"],
  needs: ["publication.created", "publication.updated"],
  alwaysAsks: true,
  forbids: (canvas, actor) =>
    chainOf(canvas, actor).some(({ grant }) => grant?.nodes)
      ? "A grant that is limited to some nodes does not cover publishing."
      : undefined,
  input: z.strictObject({
    node: Id,
    publication: Id.optional().describe("Update this one, under the same link"),
    title: Name.optional(),
    comments: z.boolean().optional().describe("Ask guests for a review"),
    downloads: z.boolean().optional(),
    expiresAt: z.iso.datetime({ offset: true }).optional(),
  }),
  async run({ publication, ...request }, context) {
    const { canvas } = context;
    const id = publication ?? context.id("publication");
    const { event } = (publication ? draftUpdate : draftPublication)(canvas, id, request);
    const name = nameOf(context.node(request.node));
    const { warnings } = await gatherWork(canvas, request.node).build(context);
    return {
      summary: `Published ${name}. Its link is under Published links`,
      result: { publication: id },
      warnings,
      changes: () => [event],
    };
  },
});

export const publishingPlugin: Plugin = { name: "publishing", tools: [publish] };
