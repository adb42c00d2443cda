import type { Canvas } from "../../../projections/canvas/canvas.ts";
import type { NamedPicture } from "../../../projections/canvas/parts.ts";
import { pictureNamed, pictureOf, picturesFor } from "../../../projections/canvas/parts.ts";
import { picturesByName } from "../../../projections/render/deck/pictures.ts";
import type { Node } from "../../../schema/node.ts";

/** An outline that was written elsewhere finds its pictures among the uploads, by their file names. */
export function picturesNamedIn(canvas: Canvas, note: Node): NamedPicture[] {
  if (!/!\[|\b(?:src|href)=|\burl\(/.test(note.text)) return [];
  const all = [
    ...picturesFor(canvas, note.id),
    ...[...canvas.nodes.values()].reverse().flatMap((node) => pictureOf(canvas, node) ?? []),
  ];
  const urls = note.text.matchAll(
    /\]\(<?((?:[^()<>"\n]|\([^()\n]*\))+)|!\[\[([^[\]|\n]+)|^\[[^\]\n]+\]: *<?([^<>"\n]+)/gm,
  );
  const named = Array.from(urls, ([, ...url]) => pictureNamed(all, url.join("").trim()) ?? []).flat();
  return [...new Set([...named, ...picturesByName(canvas, note.text, all).keys()])];
}
