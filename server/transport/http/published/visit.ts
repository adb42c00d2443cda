import { publicationStatus } from "../../../../projections/canvas/publications.ts";
import type { Publication } from "../../../../schema/publication.ts";
import type { PublicationListing } from "../../../../schema/publication-api.ts";
import { notFound, Refused } from "../../../../schema/refusal.ts";
import { ADMIN_IDENTITY } from "../../../core/accounts/tokens.ts";
import type { Room } from "../../../core/bridge/room.ts";
import type { Services } from "../../requests/endpoint.ts";

const UNKNOWN = "This link does not exist";

export const WITHDRAWN = "This is no longer available";

const CLOSED: Record<Exclude<PublicationListing["status"], "live">, string> = {
  expired: "This link has expired",
  revoked: "This link has been revoked",
  withdrawn: WITHDRAWN,
};

/** Runs `work` if the secret is that of a live publication. The project stays open until it is done. */
export async function withPublication<Result>(
  { store, bridge }: Services,
  secret: string,
  work: (room: Room, publication: Publication) => Promise<Result>,
): Promise<Result> {
  const link = /^[0-9a-f]{40}$/.test(secret) && (await store.link(secret));
  if (!link) throw new Refused(notFound(UNKNOWN));
  // The session only holds the room open. `work` gets the room, and so cannot act as the administrator.
  const session = await bridge
    .openSession(ADMIN_IDENTITY, link.project)
    .catch((error) => Promise.reject(error instanceof Refused ? new Refused(notFound(UNKNOWN)) : error));
  try {
    const publication = session.canvas.publications.get(link.publication);
    if (!publication) throw new Refused(notFound(UNKNOWN));
    const status = publicationStatus(session.canvas, publication, Date.now());
    if (status !== "live") throw new Refused(notFound(CLOSED[status]));
    return await work(session.room, publication);
  } finally {
    session.close();
  }
}

/** Why a version cannot be built is said in the project's own words, which are not for a link's holder. */
export const withoutReasons = <Value>(building: Promise<Value>): Promise<Value> =>
  building.catch((error) => Promise.reject(error instanceof Refused ? new Refused(notFound(WITHDRAWN)) : error));
