import type { Canvas } from "../../../projections/canvas/canvas.ts";
import { clip } from "../../../projections/values/excerpt.ts";
import type { Payload } from "../../../schema/events.ts";
import type { Publication } from "../../../schema/publication.ts";
import type { PublicationChange, PublicationRequest } from "../../../schema/publication-api.ts";
import { invalid, notFound, Refused } from "../../../schema/refusal.ts";
import { latestNodeOf } from "./gather.ts";

/** The event for a request, and the version that it pins if it pins one. The caller checks that this can be built. */
export interface DraftedPublication {
  event: Payload;
  pin?: Pick<Publication, "node" | "version">;
}

function assertSound(canvas: Canvas, { expiresAt, node, version }: PublicationChange): void {
  if (expiresAt && Date.parse(expiresAt) <= Date.now())
    throw new Refused(invalid(`expiresAt: ${expiresAt} has passed. Give a later time, or revoke the link.`));
  if (node !== undefined && !canvas.nodes.has(node)) throw new Refused(notFound(`There is no node "${node}".`));
  if (typeof version === "number" && version > canvas.seq)
    throw new Refused(invalid(`version: there is no event ${version}. The project has ${canvas.seq}.`));
}

export function publicationIn(canvas: Canvas, id: string): Publication {
  const publication = canvas.publications.get(id);
  if (!publication) throw new Refused(notFound(`There is no publication "${clip(id, 100)}".`));
  return publication;
}

export function draftPublication(canvas: Canvas, id: string, request: PublicationRequest): DraftedPublication {
  assertSound(canvas, request);
  const { node, version = canvas.seq, comments = false, downloads = false, expiresAt = null } = request;
  // `nameOf` would fall back on the node's text, which may be a prompt or a speaker's note.
  const title = request.title ?? (clip(canvas.nodes.get(node)?.title.trim() ?? "", 150) || "Untitled");
  return {
    event: { type: "publication.created", data: { id, node, version, title, comments, downloads, expiresAt } },
    pin: { node, version },
  };
}

/** A change that names neither a node nor a version leaves the pinned version as it is. */
export function draftUpdate(canvas: Canvas, id: string, change: PublicationChange): DraftedPublication {
  const publication = publicationIn(canvas, id);
  assertSound(canvas, change);
  const { node, version, ...terms } = change;
  const isLatest = typeof version !== "number";
  const pin =
    (node ?? version) === undefined
      ? undefined
      : {
          node: node ?? (isLatest ? latestNodeOf(canvas, publication) : publication.node),
          version: isLatest ? canvas.seq : version,
        };
  return { event: { type: "publication.updated", data: { id, ...terms, ...pin } }, pin };
}
