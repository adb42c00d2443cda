import * as z from "zod";
import { Relation, Side } from "../../../schema/edge.ts";
import { NodeKind } from "../../../schema/node.ts";
import { Color, Coordinate, Id, Label, Length, Text } from "../../../schema/values.ts";

/**
 * JSON Canvas 1.0 as people's files have it. A key that is optional in the format and holds something that we cannot
 * use is treated like an unknown key: it stays in `foreign`, and is written back as it came.
 */
const usable = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined);

export const FileNode = z.object({
  id: Id,
  // Any other type is a plug-in's, but a misspelt one of the format's own would hide its card's content.
  type: z.string().refine(
    (type) =>
      isNodeType(type) ||
      !isNodeType(
        type
          .normalize("NFKC")
          .toLowerCase()
          .replace(/[^\p{L}\p{N}]/gu, ""),
      ),
    'must be spelt exactly "text", "file", "link" or "group"',
  ),
  x: Coordinate,
  y: Coordinate,
  width: Length,
  height: Length,
  text: Text.nullish(),
  file: usable(Label),
  url: usable(z.string()),
  label: usable(Label),
  color: usable(Color),
  /** What the format has no key for. Other programs keep unknown keys, so it survives a visit to them. */
  pentimento: usable(
    z.strictObject({
      kind: NodeKind.optional(),
      title: Label.optional(),
      text: Text.optional(),
      /** In a zip, the paths of all of the node's files. */
      files: z.array(Label).optional(),
    }),
  ),
});
export type FileNode = z.infer<typeof FileNode>;

export const FileEdge = z.object({
  id: Id,
  fromNode: Id,
  toNode: Id,
  fromSide: usable(Side),
  toSide: usable(Side),
  label: usable(Label),
  color: usable(Color),
  pentimento: usable(z.strictObject({ relation: Relation })),
});

/** The format's node types, each with the key that holds its content and the field that this is to us. */
export const NODE_TYPES = {
  text: { key: "text", field: "text" },
  file: { key: "file", field: "title" },
  link: { key: "url", field: "url" },
  group: { key: "label", field: "title" },
} as const;

export const isNodeType = (type: unknown): type is keyof typeof NODE_TYPES =>
  typeof type === "string" && Object.hasOwn(NODE_TYPES, type);
