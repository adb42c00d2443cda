import type { Canvas } from "../../../projections/canvas/canvas.ts";
import { nameOf } from "../../../projections/canvas/naming.ts";
import { assetOf } from "../../../projections/canvas/parts.ts";
import type { Asset } from "../../../schema/asset.ts";
import type { Node } from "../../../schema/node.ts";
import type { PublishedView } from "../../../schema/publication-api.ts";
import { conflict, Refused } from "../../../schema/refusal.ts";
import type { Warning } from "../../../schema/warning.ts";
import type { ExportContext, NodeFormat } from "../../agents/plugins/extensions.ts";

import { blobOfContent } from "../files/export.ts";

export type PublishingContext = Omit<ExportContext, "warn">;

/** A file that is made in memory, or one that is read from an asset on each request. */
export type PublishedFile = { type: string } & ({ bytes: Uint8Array } | { asset: string; open(): Promise<Blob> });
export type MakeFile = () => Promise<PublishedFile>;

export interface Download {
  title: string;
  extension: string;
  make: MakeFile;
}

/** Everything that a link can serve. Nothing else in the project can be reached through it. */
export interface PublishedContents {
  /** A guest's comment on a part lands on its `node`. */
  parts: { file: string; title: string; node?: string }[];
  /** By their paths below the link. */
  files: Map<string, MakeFile>;
  downloads: Download[];
  /** A picture of the work, or nothing if the server lacks the program that takes one. */
  cover(): Promise<Uint8Array | undefined>;
  warnings: Warning[];
}

/** A deck, a site, a film or a picture, as it was gathered from one canvas. */
export interface Work {
  kind: PublishedView["kind"];
  /** Plain data that differs whenever the contents would. */
  source: unknown;
  build(context: PublishingContext): Promise<PublishedContents>;
}

export const textFile = (type: string, text: string): PublishedFile => ({
  type: `${type}; charset=utf-8`,
  bytes: Buffer.from(text),
});

/** Offers what an export format writes. Its warnings are for authors, who get them from their own exports. */
export const exported = <Source>(format: NodeFormat<Source>, source: Source, context: PublishingContext): Download => ({
  title: format.title,
  extension: format.extension,
  async make() {
    const content = await format.write(source, { ...context, warn: () => undefined });
    return { type: format.type, bytes: new Uint8Array(await blobOfContent(content).arrayBuffer()) };
  },
});

export function mediaOf(canvas: Canvas, node: Node, family: "image" | "video"): Asset {
  const asset = assetOf(canvas, node);
  if (asset?.type.startsWith(`${family}/`)) return asset;
  throw new Refused(conflict(`"${nameOf(node)}" has no ${family === "image" ? "picture" : "film"} to publish yet.`));
}
