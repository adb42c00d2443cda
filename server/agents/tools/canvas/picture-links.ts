import { type Canvas, overlayOn } from "../../../../projections/canvas/canvas.ts";
import { fold } from "../../../../projections/canvas/fold.ts";
import { nodesOf } from "../../../../projections/canvas/graph.ts";
import { isPermitted } from "../../../../projections/editing/commands.ts";
import { linkPictures } from "../../../../projections/render/deck/pictures.ts";
import { toEvents } from "../../../../projections/rules/decide.ts";
import type { Draft } from "../../../../schema/events.ts";
import type { ToolContext } from "../../plugins/tool.ts";

/** The drafts, and then the edges from the pictures that the slides which they write name, as far as the grant allows. */
export function withPictureLinks(canvas: Canvas, drafts: Draft[], { run, newId }: ToolContext): Draft[] {
  const written = drafts.flatMap(({ type, data }) => {
    if (type === "node.created") return data.kind === "slide" ? data.id : [];
    const isRewritten = type === "node.updated" && data.text !== undefined;
    return isRewritten && canvas.nodes.get(data.id)?.kind === "slide" ? data.id : [];
  });
  if (written.length === 0) return drafts;
  const after = overlayOn(canvas);
  fold(toEvents({ id: "pictures", events: drafts }, after.seq, run.actor, ""), after);
  const links = nodesOf(after, written).flatMap((slide) => linkPictures(after, slide, newId));
  return [...drafts, ...links.filter((link) => isPermitted(after, run.actor, link))];
}
