import type { Context } from "hono";
import * as z from "zod";
import { conflict, invalid, Refused } from "../../../../schema/refusal.ts";
import { Backfill, RelayStatus, Subscription, Topic } from "../../../../schema/stream.ts";
import { projectsFor } from "../../../analytics/scopes.ts";
import type { Relay } from "../../../analytics/stream/relay.ts";
import { assertAdministrator } from "../../../core/accounts/accounts.ts";
import type { Identity } from "../../../core/accounts/tokens.ts";
import { bearerToken, type Endpoint, endpoint, SeqParam, type Services } from "../../requests/endpoint.ts";

type Caller = Services & { identity: Identity; context: Context };

async function subscribe(caller: Caller, subscription: Subscription): Promise<Response> {
  const { bridge, analytics, identity, identify, context } = caller;
  const projects = await projectsFor(bridge, identity, subscription.projects);
  const heads = new Map(projects.map(({ id, head }) => [id, head]));
  for (const [id, seq] of Object.entries(subscription.after ?? {})) {
    if (seq <= (heads.get(id) ?? seq)) continue;
    throw new Refused(
      conflict(`Project "${id}" has no event ${seq}. If it was restored from a backup, start it again.`),
    );
  }
  const token = bearerToken(context);
  return analytics.live.respond(
    { identity, confirm: () => identify(token, context.req.raw.headers) },
    subscription,
    context.req.raw.signal,
  );
}

function resumedFrom(context: Context, project: string): number | undefined {
  const id = context.req.header("last-event-id");
  if (!id) return undefined;
  const [, named, seq] = id.match(/^(.*):(\d{1,15})$/) ?? [];
  if (named !== project) throw new Refused(invalid(`Last-Event-ID must be "${project}:SEQ", as this stream sent it.`));
  return Number(seq);
}

function relayOf({ analytics, identity }: Caller): Relay {
  assertAdministrator(identity, "directs the relay");
  if (!analytics.relay) throw new Refused(conflict("This server has no relay. Start it with KAFKA_BROKERS set."));
  return analytics.relay;
}

export const streamRoutes: Endpoint[] = [
  endpoint(
    {
      method: "get",
      path: "/projects/{id}/stream",
      summary: "Follow a project's events and trajectory rows. Resume with `after` or Last-Event-ID",
      query: z.object({ topic: Topic.optional(), after: SeqParam.optional() }),
      replyType: "text/event-stream",
    },
    (call) => {
      const project = call.param("id");
      const { topic, after = 0 } = call.query;
      const seq = resumedFrom(call.context, project) ?? after;
      return subscribe(call, { projects: [project], topics: topic && [topic], after: { [project]: seq } });
    },
  ),

  endpoint(
    {
      method: "post",
      path: "/stream",
      summary: "Follow several projects, or all of the caller's",
      body: Subscription,
      replyType: "text/event-stream",
    },
    (call) => subscribe(call, call.body),
  ),

  endpoint({ method: "get", path: "/relay", summary: "How far behind Kafka is", reply: RelayStatus }, (call) =>
    relayOf(call).status(),
  ),

  endpoint(
    {
      method: "post",
      path: "/relay/backfills",
      summary: "Publish history to Kafka again",
      body: Backfill,
      status: 204,
    },
    async (call) => void (await relayOf(call).backfill(call.body)),
  ),
];
