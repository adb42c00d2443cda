import { randomBytes } from "node:crypto";
import type { Context } from "hono";
import * as z from "zod";
import { checkGrant } from "../../../../projections/rules/grants.ts";
import { PublicationChange, PublicationListing, PublicationRequest } from "../../../../schema/publication-api.ts";
import { forbidden, Refused } from "../../../../schema/refusal.ts";
import type { ProjectSession } from "../../../core/bridge/session.ts";
import {
  type DraftedPublication,
  draftPublication,
  draftUpdate,
  publicationIn,
} from "../../../creative/publishing/change.ts";
import { type LinkServices, listingOf } from "../../../creative/publishing/links.ts";
import { publishedUrl } from "../../requests/addresses.ts";
import { type Endpoint, projectEndpoint, type Services } from "../../requests/endpoint.ts";

type PublishingCall = Services & { context: Context; session: ProjectSession };

const linkServices = ({ store, editions, addresses, context }: PublishingCall): LinkServices => ({
  store,
  editions,
  urlOf: (secret) => publishedUrl(addresses, context.req.raw, secret),
});

/** Builds the version before it is committed, so that a link is never given for what cannot be shown. */
async function commit(
  call: PublishingCall,
  id: string,
  { event, pin }: DraftedPublication,
): Promise<PublicationListing> {
  const { session, editions } = call;
  const member = session.member();
  const refusal =
    member.kind === "agent"
      ? forbidden("An agent publishes only with a person's approval. Call the tool publish.")
      : checkGrant(session.canvas, member, event);
  if (refusal) throw new Refused(refusal);
  const contents = pin && (await (await editions.of(session.room, pin)).contents());
  await session.commit(() => ({ events: [event] }));
  const listing = await listingOf(linkServices(call), session, publicationIn(session.canvas, id));
  return { ...listing, warnings: contents?.warnings };
}

export const publicationRoutes: Endpoint[] = [
  projectEndpoint(
    {
      method: "get",
      path: "/projects/{id}/publications",
      summary: "List what the project has published, newest first",
      reply: z.object({ publications: z.array(PublicationListing) }),
    },
    async (call) => {
      const publications: PublicationListing[] = [];
      for (const publication of [...call.session.visible.publications.values()].reverse())
        publications.push(await listingOf(linkServices(call), call.session, publication));
      return { publications };
    },
  ),

  projectEndpoint(
    {
      method: "post",
      path: "/projects/{id}/publications",
      summary: "Publish one version of a deck, a site, a film or a picture, under a link that needs no account",
      body: PublicationRequest,
      status: 201,
      reply: PublicationListing,
    },
    (call) => {
      const id = `l${randomBytes(8).toString("hex")}`;
      return commit(call, id, draftPublication(call.session.canvas, id, call.body));
    },
  ),

  projectEndpoint(
    {
      method: "put",
      path: "/projects/{id}/publications/{publication}",
      summary: "Change a publication's version or terms. Its link stays, as does every field that is left out",
      body: PublicationChange,
      reply: PublicationListing,
    },
    (call) => {
      const id = call.param("publication");
      return commit(call, id, draftUpdate(call.session.canvas, id, call.body));
    },
  ),

  projectEndpoint(
    {
      method: "delete",
      path: "/projects/{id}/publications/{publication}",
      summary: "Revoke a publication's link for good",
      status: 204,
    },
    async ({ session, param }) => {
      session.assertAllowed("publication.revoked");
      const { id } = publicationIn(session.canvas, param("publication"));
      await session.commit((canvas) => ({
        events: canvas.publications.get(id)?.revoked ? [] : [{ type: "publication.revoked", data: { id } }],
      }));
    },
  ),
];
