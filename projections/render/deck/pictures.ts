import type { Draft } from "../../../schema/events.ts";
import type { NodeKind } from "../../../schema/node.ts";
import type { Canvas } from "../../canvas/canvas.ts";
import { type NamedPicture, pictureNamed, pictureOf, sourcesOf } from "../../canvas/parts.ts";
import type { NewId } from "../../editing/commands.ts";
import { deleteEdge } from "../../editing/drafts.ts";

/**
 * How a slide finds the pictures that it names. The edge from a named picture has that name as its label, so the slide
 * keeps the picture when that is renamed, or when another file takes the name.
 */

const ROLE = "picture";
const IN_HTML = /(?:\b(?:src|href|poster)\s*=|\burl\()\s*(?:"([^"]*)"|'([^']*)'|([^\s"'>)]+))/gi;
const IN_MARKDOWN =
  /!\[(?:\\.|[^[\]\\])*\]\((?:<([^<>\n]+)>|((?:\\.|[^()<>"\\\n]|\([^()\n]*\))+))|!\[\[([^[\]|\n]+)|^\[[^\]\n]+\]: *<?([^<>"\n]+)/gm;

/** The file names and node ids in a slide's Markdown, HTML or CSS. */
export function namesIn(text: string): string[] {
  const names = [...text.matchAll(IN_HTML), ...text.matchAll(IN_MARKDOWN)].map(([, ...name]) =>
    name
      .join("")
      .replace(/\\(?=[()_*&[\]])/g, "")
      .trim(),
  );
  return [...new Set(names)].filter((name) => name && !/^(?:#|[a-z]{2,}:)/i.test(name));
}

/** What a text can name, and how. A slide names pictures, and a site any file. */
export interface Naming {
  kinds: NodeKind[];
  namesIn(text: string): string[];
  fileOf: typeof pictureOf;
}
const PICTURES: Naming = { kinds: ["image"], namesIn, fileOf: pictureOf };

export const linkedPictures = (canvas: Canvas, slide: string, naming = PICTURES): NamedPicture[] =>
  sourcesOf(canvas, slide).flatMap(({ node, edge: { from, role, label } }) => {
    const picture = naming.fileOf(canvas, node, from);
    return picture && role === ROLE && label
      ? { ...picture, names: [...picture.names, label], isByName: true as const }
      : (picture ?? []);
  });

/** The picture for each name in the text: one of `preferred`, or else the newest on the canvas. */
export function picturesByName(
  canvas: Canvas,
  text: string,
  preferred: NamedPicture[],
  naming = PICTURES,
): Map<NamedPicture, string> {
  let uploads: NamedPicture[] | undefined;
  const found = new Map<NamedPicture, string>();
  for (const name of naming.namesIn(text)) {
    let picture = pictureNamed(preferred, name);
    if (!picture) {
      uploads ??= [...canvas.nodes.values()]
        .reverse()
        .flatMap((node) => (naming.kinds.includes(node.kind) && naming.fileOf(canvas, node)) || []);
      picture = pictureNamed(uploads, name);
    }
    if (picture) found.set(picture, name);
  }
  return found;
}

/** The pictures that are linked to the slide, and then the others that `text` names. */
export function picturesOfSlide(canvas: Canvas, slide: string, text: string, naming = PICTURES): NamedPicture[] {
  const linked = linkedPictures(canvas, slide, naming);
  const others = [...picturesByName(canvas, text, linked, naming).keys()].filter(
    (picture) => !linked.includes(picture),
  );
  return [...linked, ...others.map((picture) => ({ ...picture, isByName: true as const }))];
}

/** Links to a slide the pictures that its text names, and unlinks those that it named before and no longer does. */
export function linkPictures(
  canvas: Canvas,
  slide: { id: string; text: string },
  newId: NewId,
  preferred: NamedPicture[] = [],
  naming = PICTURES,
): Draft[] {
  const found = picturesByName(canvas, slide.text, [...linkedPictures(canvas, slide.id, naming), ...preferred], naming);
  const named = new Map([...found].map(([{ names }, name]) => [names[0] ?? "", name]));
  const edges = sourcesOf(canvas, slide.id).map(({ edge }) => edge);
  return [
    ...edges
      .filter(({ from, role, label }) => role === ROLE && label && !named.has(from))
      .map(({ id }) => deleteEdge(id)),
    ...[...named]
      .filter(([picture]) => canvas.nodes.has(picture) && !edges.some(({ from }) => from === picture))
      .map(
        ([from, label]): Draft => ({
          type: "edge.created",
          data: { id: newId(), from, to: slide.id, relation: "reference", role: ROLE, label: label.slice(0, 200) },
        }),
      ),
  ];
}
