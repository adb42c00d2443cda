import type { Canvas } from "../../../projections/canvas/canvas.ts";
import { connect, type NewId, obstaclesOn } from "../../../projections/editing/commands.ts";
import { clip } from "../../../projections/values/excerpt.ts";
import { type Box, freeSpot } from "../../../projections/values/geometry.ts";
import type { Asset } from "../../../schema/asset.ts";
import type { Draft } from "../../../schema/events.ts";
import { messageOf } from "../../../schema/refusal.ts";
import type { ToolContext } from "../../agents/plugins/tool.ts";
import { fetchPublic } from "../../platform/safe-fetch.ts";
import { portableCopy } from "../images/pictures.ts";
import { stemOf } from "../makers/file-names.ts";

/** Brings the pictures that a search found onto the canvas. */

const LONGEST_SIDE = 2048;
const CARD = 320;
const GAP = 48;
const PER_ROW = 4;

interface PictureHit {
  /** The page that shows it. */
  url: string;
  title: string;
  content: string;
  /** The addresses of the picture, best first. They may be relative to the page. */
  files: string[];
}

type FetchedPicture = PictureHit & { id: string; asset: Asset };

/** Strangers choose these addresses, so they are held to the rule on private ones. Only a fresh copy is stored. */
async function download(
  { url, title, files }: PictureHit,
  { settings, signal }: ToolContext,
): Promise<Awaited<ReturnType<typeof portableCopy>>> {
  const errors: unknown[] = [];
  for (const file of files) {
    try {
      const address = new URL(file, url);
      const { status, bytes } = await fetchPublic(address.href, settings.web.allow, signal);
      if (status >= 400) throw new Error(`${address.host} answered with status ${status}.`);
      return await portableCopy(bytes, clip(title, 80), LONGEST_SIDE);
    } catch (error) {
      errors.push(error);
    }
  }
  throw errors[0];
}

/** Up to `count` different pictures. A hit that fails is named, and the next takes its place, for up to twice as many. */
export async function fetchPictures(
  hits: PictureHit[],
  count: number,
  context: ToolContext,
): Promise<{ fetched: FetchedPicture[]; faults: string[] }> {
  const waiting = hits.slice(0, 2 * count);
  const fetched: FetchedPicture[] = [];
  const faults: string[] = [];
  while (fetched.length < count && waiting.length > 0) {
    const batch = waiting.splice(0, Math.min(PER_ROW, count - fetched.length));
    const copies = await Promise.all(batch.map((hit) => download(hit, context).catch(messageOf)));
    context.signal.throwIfAborted();
    for (const [index, hit] of batch.entries()) {
      const copy = copies[index];
      if (typeof copy !== "object") {
        faults.push(`"${clip(hit.title, 80)}" was left out: ${copy}`);
        continue;
      }
      const asset = await context.saveAsset(copy.bytes, `${stemOf(clip(hit.title, 80))}.${copy.format}`);
      if (fetched.every((other) => other.asset.hash !== asset.hash))
        fetched.push({ ...hit, asset, id: context.id(`picture ${fetched.length}`) });
    }
  }
  return { fetched, faults };
}

/** A node for each picture, in rows beside the note that lists them. Its `url` is the page that it came from. */
export function pictureNodes(
  canvas: Canvas,
  note: Box & { id: string },
  pictures: FetchedPicture[],
  newId: NewId,
): Draft[] {
  const pitch = CARD + GAP;
  const size = { width: PER_ROW * pitch, height: Math.ceil(pictures.length / PER_ROW) * pitch };
  const corner = freeSpot(obstaclesOn(canvas), { x: note.x + note.width + 2 * GAP, y: note.y, ...size });
  return pictures.flatMap(({ id, title, url, asset: { hash, width = 1, height = 1 } }, index): Draft[] => {
    const scaled = (side: number): number => Math.max(48, Math.round((side * CARD) / Math.max(width, height)));
    const box = {
      x: corner.x + (index % PER_ROW) * pitch,
      y: corner.y + Math.floor(index / PER_ROW) * pitch,
      width: scaled(width),
      height: scaled(height),
    };
    return [
      { type: "node.created", data: { id, kind: "image", ...box, title: clip(title, 200), url, outputs: [hash] } },
      connect(newId(), note.id, id, "reference"),
    ];
  });
}
