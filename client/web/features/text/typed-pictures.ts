import { isPermitted } from "../../../../projections/editing/commands.ts";
import { linkPictures } from "../../../../projections/render/deck/pictures.ts";
import { newId, type Project } from "../../../sdk/index.ts";

/** After typing on a slide, links the pictures that it now names. That is undone together with the typing. */
export function linkTypedPictures(project: Project, id: string, undoStep: symbol): void {
  const { canvas, me } = project;
  const slide = canvas.nodes.get(id);
  if (slide?.kind !== "slide" || slide.lockedBy) return;
  const drafts = linkPictures(canvas, slide, newId).filter((draft) => isPermitted(canvas, me.actor, draft));
  if (drafts.length > 0) void project.propose(drafts, { undoStep });
}
