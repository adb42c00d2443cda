import type { Canvas } from "../../../projections/canvas/canvas.ts";
import { nameOf } from "../../../projections/canvas/naming.ts";
import { chosenFor } from "../../../projections/canvas/parts.ts";
import type { Node, NodeKind } from "../../../schema/node.ts";
import type { Publication } from "../../../schema/publication.ts";
import { invalid, notFound, Refused } from "../../../schema/refusal.ts";
import { deckWork } from "./deck.ts";
import { filmWork, pictureWork } from "./media.ts";
import { siteWork } from "./site.ts";
import type { Work } from "./work.ts";

const WORKS: Partial<Record<NodeKind, (canvas: Canvas, node: Node) => Work>> = {
  deck: deckWork,
  slide: deckWork,
  page: siteWork,
  video: filmWork,
  image: pictureWork,
};

export function gatherWork(canvas: Canvas, id: string): Work {
  const node = canvas.nodes.get(id);
  if (!node) throw new Refused(notFound(`There is no node "${id}" at event ${canvas.seq}.`));
  const gather = WORKS[node.kind];
  if (gather) return gather(canvas, node);
  throw new Refused(
    invalid(`"${nameOf(node)}" is a ${node.kind} node. A deck, a slide, a page, a video or an image can be published.`),
  );
}

/** The published node, or the version of it that has been selected since it was pinned. */
export function latestNodeOf(canvas: Canvas, { node: id, version }: Publication): string {
  const node = canvas.nodes.get(id);
  const chosen = node && chosenFor(canvas, node);
  return chosen && (chosen.chosenAt ?? 0) > version ? chosen.id : id;
}
