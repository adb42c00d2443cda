import type { Draft } from "../../../schema/events.ts";
import type { Node, NodeKind } from "../../../schema/node.ts";
import type { Canvas } from "../../canvas/canvas.ts";
import { assetOf, type NamedPicture, pictureOf } from "../../canvas/parts.ts";
import type { NewId } from "../../editing/commands.ts";
import { linkPictures, type Naming, namesIn, picturesOfSlide } from "../deck/pictures.ts";

/** A site names the project's files as a slide names pictures, and may name files of any type. */

const KINDS: NodeKind[] = ["image", "video", "audio", "file"];
/** A file name in quotes, as a script or a `data-` attribute has it. */
export const QUOTED_FILE = /(?<=(["'`]))[^"'`\s\\<>][^"'`\n\\<>]{0,200}\.[a-z]\w{1,4}(?=\1)/gi;
const SRCSET = /\bsrcset\s*=\s*(?:"([^"]*)"|'([^']*)')/gi;
const MARKDOWN_LINK = /\]\((?:<([^<>\n]+)>|([^()\s]+))/g;
/** One address of a `srcset`, without its descriptor. */
export const CANDIDATE = /(?<=^\s*|,\s*)[^\s,][^,]*?(?=(?:\s+[\d.]+[wx])?\s*(?:,|$))/g;

/** A path in the zip. It keeps to ASCII, which every zip tool and host spells the same, and cannot leave its folder. */
export const SITE_PATH = /^(?=.{1,120}$)(?:\w[\w.-]*\/)*\w[\w.-]*\.\w+$/;

const TYPES: Record<string, string | undefined> = {
  css: "text/css",
  html: "text/html",
  js: "text/javascript",
  json: "application/json",
  mjs: "text/javascript",
  svg: "image/svg+xml",
};

/** The type of a text file, which only its name tells. */
export const textTypeOf = (path: string): string => TYPES[path.replace(/.*\./, "").toLowerCase()] ?? "text/plain";

/** A script, or the data that one reads. The addresses in it are followed from the page, and not from the file. */
export const isScript = (path: string): boolean => /javascript|json/.test(textTypeOf(path));

export const isVideo = ({ type }: NamedPicture): boolean => type?.startsWith("video/") ?? false;

/** A still photo or drawing, which a site encodes anew in several sizes. Scaling would stop or blur the others. */
export const isScalable = ({ width, type = "" }: NamedPicture): boolean => width > 0 && !/gif|apng|svg/.test(type);

export function fileOf(canvas: Canvas, node: Node, alias = node.id): NamedPicture | undefined {
  const asset = assetOf(canvas, node);
  if (!asset || !KINDS.includes(node.kind) || node.status === "failed") return undefined;
  const { hash, type, name = node.title } = asset;
  if (type.startsWith("image/") && !type.includes("icon")) {
    const picture = pictureOf(canvas, node, alias);
    return picture && { ...picture, type };
  }
  const names = [alias, node.id, node.title, name].filter(Boolean);
  const own = type === "text/plain" ? textTypeOf(name) : type;
  return { hash, width: 0, height: 0, title: node.title, caption: node.text, names, type: own };
}

function fileNamesIn(text: string): string[] {
  const captured = (pattern: RegExp): string[] => Array.from(text.matchAll(pattern), ([, ...name]) => name.join(""));
  const names = [
    ...namesIn(text),
    ...captured(MARKDOWN_LINK),
    ...captured(SRCSET).flatMap((list) => list.match(CANDIDATE) ?? []),
    ...(text.match(QUOTED_FILE) ?? []),
  ].map((name) => name.replace(/[?#].*/, ""));
  return [...new Set(names)].filter((name) => name && !/^(?:[a-z]{2,}:|\/\/)|\.html$/i.test(name));
}

const FILES: Naming = { kinds: KINDS, namesIn: fileNamesIn, fileOf };

/** The files that are linked to a part of a site, and then the others that it names. */
export const filesOfPart = (canvas: Canvas, { id, text }: Node): NamedPicture[] =>
  picturesOfSlide(canvas, id, text, FILES);

/** Links to a part of a site the files that it names, and unlinks those that it no longer does. */
export const linkFiles = (canvas: Canvas, part: { id: string; text: string }, newId: NewId): Draft[] =>
  linkPictures(canvas, part, newId, [], FILES);
