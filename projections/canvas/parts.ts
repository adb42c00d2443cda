import type { Asset } from "../../schema/asset.ts";
import type { Edge } from "../../schema/edge.ts";
import type { Node, NodeKind } from "../../schema/node.ts";
import { Style } from "../../schema/theme.ts";
import { isPlainObject } from "../../schema/values.ts";
import { validFields } from "../values/valid-fields.ts";
import type { Canvas } from "./canvas.ts";
import { edgesOf, inputsOf, selectedAmong, upstream, versions } from "./graph.ts";

/** How a deck, a site or a film finds its parts on the canvas. */

/** The candidate that is selected in this node's place, or else the node itself. */
export const chosenFor = (canvas: Canvas, node: Node): Node => selectedAmong(versions(canvas, node.id)) ?? node;

export interface Part {
  edge: Edge;
  node: Node;
}

/** The nodes at the far ends of these edges, each once, with selections followed and rejected work left out. */
function partsAt(canvas: Canvas, whole: string, edges: Edge[]): Part[] {
  const parts = new Map<string, Part>();
  const place = ({ order }: Edge): number => order ?? Number.MAX_SAFE_INTEGER;
  for (const edge of edges.toSorted((a, b) => place(a) - place(b))) {
    const linked = canvas.nodes.get(edge.from === whole ? edge.to : edge.from);
    const node = linked && edge.relation !== "lineage" ? chosenFor(canvas, linked) : undefined;
    if (node && node.choice !== "rejected" && !parts.has(node.id)) parts.set(node.id, { edge, node });
  }
  return [...parts.values()];
}

export const sourcesOf = (canvas: Canvas, id: string): Part[] => partsAt(canvas, id, inputsOf(canvas, id));

/** The parts that a whole holds by these edges. A new version that holds none of its own has those of the old one. */
export function partsHeld(canvas: Canvas, id: string, holds: (edge: Edge, whole: string) => boolean): Part[] {
  for (const whole of [id, ...upstream(canvas, id, ["lineage"])]) {
    const edges = edgesOf(canvas, whole).filter((edge) => holds(edge, whole));
    if (edges.length > 0) return partsAt(canvas, whole, edges);
  }
  return [];
}

export const membersOf = (canvas: Canvas, id: string): Part[] =>
  partsHeld(canvas, id, ({ from, relation }, whole) => from === whole && relation === "grouping");

export const assetOf = (canvas: Canvas, node: Node): Asset | undefined => canvas.assets.get(node.outputs?.[0] ?? "");

/** The node that holds the style of a deck or a site: the style linked to it, or else itself. */
export const styleHolder = (canvas: Canvas, whole: Node): Node =>
  sourcesOf(canvas, whole.id).find(({ edge }) => edge.role === "style")?.node ?? whole;

/** The valid fields of the style in a node's `params`. For a text node, its text is the default brief. */
export function styleIn(holder: Node): Style {
  const { fields } = validFields(Style, holder.params?.style, "style");
  return holder.kind === "text" ? { brief: holder.text.slice(0, 2_000), ...fields } : fields;
}

export const isBrand = (node?: Node): boolean => node?.kind === "text" && isPlainObject(node.params?.brand);

export interface NamedPicture {
  hash: string;
  width: number;
  height: number;
  title: string;
  caption: string;
  /** What Markdown may call it. */
  names: string[];
  /** It is shown only where a text names it. */
  isByName?: true;
  /** The media type, where other files than pictures can be named too. */
  type?: string;
}

export function pictureOf(canvas: Canvas, node: Node, alias = node.id): NamedPicture | undefined {
  const { hash, width, height, name = "" } = assetOf(canvas, node) ?? {};
  if (!hash || !width || !height || node.status === "failed" || isBrand(node)) return undefined;
  return {
    hash,
    width,
    height,
    title: node.title,
    caption: node.text,
    names: [alias, node.id, node.title, name].filter(Boolean),
  };
}

export const picturesFor = (canvas: Canvas, id: string): NamedPicture[] =>
  sourcesOf(canvas, id).flatMap(({ node, edge }) => pictureOf(canvas, node, edge.from) ?? []);

/** Markdown written elsewhere names a picture by a path, of which the canvas knows only the file's name. */
export function pictureNamed<Named extends { names: string[] }>(pictures: Named[], url: string): Named | undefined {
  const plainly = (name: string): string => name.normalize().toLowerCase().replaceAll(" ", "%20");
  const file = url.split(/[/\\]/).at(-1) ?? url;
  const matches = (name: string): boolean => [plainly(name), plainly(encodeURIComponent(name))].includes(plainly(file));
  // An id comes first, since it names one picture and a file name may be shared.
  return (
    pictures.find(({ names }) => names[0] === url) ??
    pictures.find(({ names }) => names.includes(url)) ??
    pictures.find(({ names }) => names.some(matches))
  );
}

/** The kind of node that shows a file. */
export const kindFor = ({ type }: Asset): NodeKind =>
  (["image", "video", "audio"] as const).find((kind) => type.startsWith(`${kind}/`)) ?? "file";
