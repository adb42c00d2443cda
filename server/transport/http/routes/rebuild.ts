import * as z from "zod";
import { nodeIn } from "../../../../projections/canvas/graph.ts";
import { RebuildPlan } from "../../../../schema/rebuild.ts";
import { Id } from "../../../../schema/values.ts";
import { planRebuild } from "../../../creative/makers/rebuild.ts";
import { type Endpoint, projectEndpoint } from "../../requests/endpoint.ts";

export const rebuildRoutes: Endpoint[] = [
  projectEndpoint(
    {
      method: "get",
      path: "/projects/{id}/rebuild-plan",
      summary: "What the strategy rebuild-stale would redo and skip, for everything or around one node, and its cost",
      query: z.object({ node: Id.optional() }),
      reply: RebuildPlan,
    },
    async ({ runtime, session, query }) =>
      planRebuild(
        session.visible,
        runtime.services,
        query.node === undefined ? undefined : [nodeIn(session.canvas, query.node).id],
      ),
  ),
];
