import { randomBytes } from "node:crypto";
import type { Store } from "../../../events/store.ts";
import type { Canvas } from "../../../projections/canvas/canvas.ts";
import { actsFor } from "../../../projections/canvas/members.ts";
import { publicationStatus, verdictsOn } from "../../../projections/canvas/publications.ts";
import { checkGrant } from "../../../projections/rules/grants.ts";
import { checkHasTool } from "../../../projections/rules/tool-grants.ts";
import type { Member } from "../../../schema/member.ts";
import type { Publication } from "../../../schema/publication.ts";
import type { PublicationListing } from "../../../schema/publication-api.ts";
import { Refused } from "../../../schema/refusal.ts";
import type { ProjectSession } from "../../core/bridge/session.ts";
import type { Editions } from "./editions.ts";
import { gatherWork, latestNodeOf } from "./gather.ts";

export interface LinkServices {
  store: Store;
  editions: Editions;
  urlOf(secret: string): string;
}

/** An agent learns only the links that a person let it make. */
const mayKnowLink = (canvas: Canvas, member: Member, { id, actor, revoked }: Publication): boolean =>
  !revoked &&
  !checkGrant(canvas, member, { type: "publication.updated", data: { id } }) &&
  !checkHasTool(member, "publish", "A link") &&
  (member.kind === "human" || actsFor(canvas, actor, member.actor));

/** A secret is drawn when the link is first asked for. If two servers draw one at once, both get the one that is stored. */
async function secretOf(store: Store, project: string, publication: string): Promise<string | undefined> {
  const stored = async (): Promise<string | undefined> =>
    (await store.links(project)).find((link) => link.publication === publication)?.secret;
  const draw = (): Promise<void> => store.addLink({ secret: randomBytes(20).toString("hex"), project, publication });
  return (await stored()) ?? draw().then(stored);
}

export async function linkOf(
  { store, urlOf }: Omit<LinkServices, "editions">,
  session: ProjectSession,
  publication: Publication,
): Promise<string | undefined> {
  const secret =
    mayKnowLink(session.canvas, session.member(), publication) &&
    (await secretOf(store, session.room.id, publication.id));
  return secret ? urlOf(secret) : undefined;
}

async function isOutdated(editions: Editions, { room }: ProjectSession, publication: Publication): Promise<boolean> {
  try {
    const { work } = await editions.of(room, publication);
    const latest = gatherWork(room.canvas, latestNodeOf(room.canvas, publication));
    return JSON.stringify(latest.source) !== JSON.stringify(work.source);
  } catch (error) {
    // One of the two has no picture or film.
    if (error instanceof Refused) return true;
    throw error;
  }
}

export async function listingOf(
  services: LinkServices,
  session: ProjectSession,
  publication: Publication,
): Promise<PublicationListing> {
  const status = publicationStatus(session.canvas, publication, Date.now());
  return {
    ...publication,
    status,
    verdicts: verdictsOn(session.canvas, publication),
    isOutdated: status === "live" && (await isOutdated(services.editions, session, publication)),
    url: await linkOf(services, session, publication),
  };
}
