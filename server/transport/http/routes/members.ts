import * as z from "zod";
import { hashAt } from "../../../../events/read.ts";
import { grantOf } from "../../../../projections/rules/grants.ts";
import { checkMayRead } from "../../../../projections/rules/tool-grants.ts";
import { Invitation, Invited, Standing, Terms } from "../../../../schema/api.ts";
import { Manifest } from "../../../../schema/manifest.ts";
import { Grant, Member } from "../../../../schema/member.ts";
import { assertKnownGrant } from "../../../agents/plugins/known-grant.ts";
import { accountOf } from "../../../core/accounts/accounts.ts";
import { invite, revoke, setMember } from "../../../core/projects/members.ts";
import { type Endpoint, logEndpoint, projectEndpoint, SeqParam } from "../../requests/endpoint.ts";

export const memberRoutes: Endpoint[] = [
  projectEndpoint(
    {
      method: "get",
      path: "/projects/{id}/members",
      summary: "List the members",
      reply: z.object({ members: z.array(Member) }),
    },
    async ({ session }) => ({ members: [...session.canvas.members.values()].filter(({ removed }) => !removed) }),
  ),

  projectEndpoint(
    {
      method: "post",
      path: "/projects/{id}/members",
      summary: "Invite a person or an agent",
      body: Invitation,
      status: 201,
      reply: Invited,
    },
    ({ bridge, runtime, session, body }) => {
      session.assertAllowed("member.added");
      assertKnownGrant(runtime.services.registry, session.canvas, body.grant);
      return invite(bridge, session, body);
    },
  ),

  projectEndpoint(
    {
      method: "put",
      path: "/projects/{id}/members/{actor}",
      summary: "Replace a member's role and grant, or add an existing account",
      body: Terms,
      reply: Invited.omit({ token: true }),
    },
    async ({ store, runtime, session, body, param }) => {
      session.assertAllowed("member.updated");
      const { canvas } = session;
      assertKnownGrant(runtime.services.registry, canvas, body.grant, canvas.members.get(param("actor"))?.grant);
      return { actor: param("actor"), grant: await setMember(session, await accountOf(store, param("actor")), body) };
    },
  ),

  projectEndpoint(
    {
      method: "delete",
      path: "/projects/{id}/members/{actor}",
      summary: "Revoke a member and close their sockets",
      status: 204,
    },
    async ({ bridge, session, param }) => void (await revoke(bridge, session, param("actor"))),
  ),

  projectEndpoint(
    {
      method: "get",
      path: "/projects/{id}/manifest",
      summary: "What the project offers, and the part of it that the caller may use",
      reply: z.object({ manifest: Manifest, grant: Grant }),
      needsNoReading: true,
    },
    async ({ runtime, session }) => ({
      manifest: {
        ...runtime.services.registry.manifest,
        artifacts: checkMayRead(session.member()) ? [] : [...session.visible.assets.values()],
      },
      grant: grantOf(session.member()),
    }),
  ),

  logEndpoint(
    {
      method: "get",
      path: "/projects/{id}/standing",
      summary: "Who the caller is here, and whether the log is still the one that they followed",
      query: z.object({ at: SeqParam.optional() }),
      reply: Standing,
    },
    async ({ store, project, member, clientId, head, query: { at = head } }) => ({
      member,
      clientId,
      head,
      hash: at > head ? null : ((await hashAt(store, project, at)) ?? null),
    }),
  ),
];
