import { createReadStream } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import type { Route } from "playwright-core";
import type { Canvas } from "../../../projections/canvas/canvas.ts";
import { assetOf, chosenFor, isBrand, pictureNamed } from "../../../projections/canvas/parts.ts";
import type { Node } from "../../../schema/node.ts";
import { invalid, Refused } from "../../../schema/refusal.ts";
import type { Paths } from "../../core/assets/paths.ts";
import { ORIGIN, slideFile } from "../deck/designed/slide-page.ts";
import { portableCopy } from "../images/pictures.ts";

/** The project's files that an animation names: pictures, video, fonts, scripts, styles and data. */

export interface PageFile {
  hash: string;
  type: string;
  names: string[];
}

const ADDRESS = /(?:\b(?:src|href|poster)\s*=|\burl\(|\bfetch\()\s*(?:"([^"]*)"|'([^']*)'|([^\s"'>)]+))/gi;
const QUOTED_FILE_NAME = /["'`]([^"'`\n]{1,200}\.\w{2,5})(?=["'`])/g;
const LARGEST_PICTURE = 3840;
const VIDEO_CHUNK_BYTES = 2 ** 22;
/** A browser refuses a module or a stylesheet of another type, and uploads of text are stored as plain text. */
const TYPES: Record<string, string> = { js: "text/javascript", mjs: "text/javascript", css: "text/css" };

/** Each name is looked for among `preferred`, and then among `others`. The selected version stands in for it. */
export function filesNamedIn(
  canvas: Canvas,
  markup: string,
  preferred: Node[],
  others: Node[],
): (PageFile & { node: Node })[] {
  const listed = (nodes: Node[]) =>
    nodes.flatMap((named) => {
      const node = chosenFor(canvas, named);
      const asset = assetOf(canvas, node);
      if (!asset || isBrand(node)) return [];
      const names = [named.id, named.title, assetOf(canvas, named)?.name ?? ""].filter(Boolean);
      return { node, hash: asset.hash, type: asset.type, names };
    });
  const [given, rest] = [listed(preferred), listed(others)];
  const written = [...markup.matchAll(ADDRESS), ...markup.matchAll(QUOTED_FILE_NAME)]
    .map(([, ...name]) => name.join("").replaceAll("&amp;", "&"))
    .filter((name) => !/^(?:#|[a-z]+:|\/\/)/i.test(name));
  const found = [...new Set(written)].flatMap((name) => pictureNamed(given, name) ?? pictureNamed(rest, name) ?? []);
  return [...new Set([...given, ...found])];
}

type Answer = NonNullable<Parameters<Route["fulfill"]>[0]>;

/** A browser seeks in a video only if it can ask for parts of it. */
async function partOf(path: string, contentType: string, range = ""): Promise<Answer> {
  const { size } = await stat(path);
  const start = Number(range.match(/\d+/)?.[0] ?? 0);
  const end = Math.max(start, Math.min(size, start + VIDEO_CHUNK_BYTES) - 1);
  const headers = { "accept-ranges": "bytes", "content-range": `bytes ${start}-${end}/${size}` };
  return { status: 206, contentType, headers, body: await buffer(createReadStream(path, { start, end })) };
}

/** Answers a request of the page, or refuses it with the reason. */
export async function answerTo(url: URL, range: string | undefined, files: PageFile[], paths: Paths): Promise<Answer> {
  if (url.origin !== ORIGIN) throw offline(url.href);
  const file = pictureNamed(files, url.pathname.slice(1));
  const name = url.pathname.slice(1, 200).replaceAll("%20", " ");
  const path = paths[file?.hash ?? ""];
  if (!file || !path) {
    const missing = new Refused(invalid(`It names "${name}", and the project has no such file.`));
    return slideFile(url.pathname, paths).catch(() => Promise.reject(missing));
  }
  if (file.type.startsWith("video/")) return partOf(path, file.type, range);
  if (!/^image\/(?!svg)/.test(file.type))
    return { body: await readFile(path), contentType: TYPES[name.split(".").at(-1) ?? ""] ?? file.type };
  const { bytes, format } = await portableCopy(path, name, LARGEST_PICTURE);
  return { body: Buffer.from(bytes), contentType: `image/${format}` };
}

export const offline = (address: string): Refused =>
  new Refused(
    invalid(
      `It reaches for ${address.slice(0, 200)}, and animations have no network. Add the file to the canvas, and name it.`,
    ),
  );
