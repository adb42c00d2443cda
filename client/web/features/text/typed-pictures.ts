import { edgesOf } from "../../../../projections/canvas/graph.ts";
import { isPermitted } from "../../../../projections/editing/commands.ts";
import { linkPictures } from "../../../../projections/render/deck/pictures.ts";
import { linkFiles } from "../../../../projections/render/site/named-files.ts";
import { newId, type Project } from "../../../sdk/index.ts";

/** After typing on a slide or in a part of a site, links the files that it now names. That is undone together with the typing. */
export function linkTypedPictures(project: Project, id: string, undoStep: symbol): void {
  const { canvas, me } = project;
  const node = canvas.nodes.get(id);
  if (!node || node.lockedBy) return;
  const isOfPage = edgesOf(canvas, id).some(({ from, to, relation, role }) =>
    relation === "grouping"
      ? canvas.nodes.get(from)?.kind === "page"
      : role === "file" && canvas.nodes.get(to)?.kind === "page",
  );
  const link = node.kind === "slide" ? linkPictures : node.kind === "page" || isOfPage ? linkFiles : undefined;
  const drafts = (link?.(canvas, node, newId) ?? []).filter((draft) => isPermitted(canvas, me.actor, draft));
  if (drafts.length > 0) void project.propose(drafts, { undoStep });
}
