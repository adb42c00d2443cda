import * as z from "zod";
import { decode } from "../../../../events/read.ts";
import { Restoration, Reversion, TakenBack } from "../../../../schema/api.ts";
import { LoggedEvent } from "../../../../schema/events.ts";
import { LIMITS } from "../../../../schema/limits.ts";
import { Accepted, Proposal } from "../../../../schema/proposal.ts";
import { Seq } from "../../../../schema/values.ts";
import { restoreTo, revert } from "../../../core/projects/history.ts";
import { readJson } from "../../requests/body.ts";
import { type Endpoint, logEndpoint, projectEndpoint, SeqParam } from "../../requests/endpoint.ts";
import { problem } from "../../requests/problem.ts";

const Head = z.object({ head: Seq });

export const logRoutes: Endpoint[] = [
  projectEndpoint(
    {
      method: "post",
      path: "/projects/{id}/proposals",
      summary: "Propose events, all or nothing",
      rawBody: Proposal,
      reply: Accepted,
    },
    async ({ session, readBody }) => {
      const receipt = await session.propose(await readJson(readBody));
      return receipt.accepted ? receipt : problem(receipt, receipt);
    },
  ),

  logEndpoint(
    {
      method: "get",
      path: "/projects/{id}/events",
      summary: "Read the log. A page may be short: ask again after its last seq until you reach the head",
      query: z.object({ after: SeqParam.optional(), limit: SeqParam.optional() }),
      reply: Head.extend({ events: z.array(LoggedEvent) }),
    },
    async ({ store, project, head, member, query: { after: asked = 0, limit = 1_000 } }) => {
      const after = Math.max(asked, member.since ?? 0);
      const count = Math.max(0, Math.min(limit, LIMITS.eventsPerPage, head - after));
      return { events: (await store.read(project, after, count)).map(decode), head };
    },
  ),

  projectEndpoint(
    {
      method: "post",
      path: "/projects/{id}/restores",
      summary: "Bring the canvas, or some nodes, back to an event",
      body: Restoration,
      reply: TakenBack,
    },
    ({ store, session, body }) => restoreTo(store, session, body),
  ),

  projectEndpoint(
    {
      method: "post",
      path: "/projects/{id}/reverts",
      summary: "Take back a stretch of one actor's work",
      body: Reversion,
      reply: TakenBack,
    },
    ({ store, session, body }) => revert(store, session, body),
  ),
];
