import * as z from "zod";
import { LIMITS } from "./limits.ts";
import {
  boundedText,
  Color,
  Coordinate,
  clearable,
  Foreign,
  Id,
  Label,
  Length,
  Note,
  Params,
  Seq,
  Sha256,
  Text,
} from "./values.ts";

export const NodeKind = z.enum(["text", "image", "video", "audio", "page", "slide", "deck", "file", "link", "group"]);
export type NodeKind = z.infer<typeof NodeKind>;

const Status = z.enum(["planned", "running", "ready", "failed"]);
const Choice = z.enum(["selected", "rejected"]);
export type Choice = z.infer<typeof Choice>;

/** Fields that every node has. */
const Basics = z.object({ width: Length, height: Length, title: Label, text: Text, status: Status });

/** Fields that a node may lack. */
const Extras = z.object({
  color: Color,
  url: boundedText(8_000),
  prompt: Note,
  params: Params,
  outputs: z.array(Sha256).max(100).describe("Assets of this project, by hash"),
  error: Note.describe("Why the node failed"),
  readAt: Seq.describe("The seq at which this output's inputs were read"),
  foreign: Foreign,
});

/** Everything that `node.updated` can set. */
export const NODE_FIELDS = [...Basics.keyof().options, ...Extras.keyof().options];

/** What the author says of how a node was made. Who made it, and when, comes from the log. */
const Making = z.strictObject({ run: Id, step: Id, tool: Label, model: Label }).partial();

export const NodeCreated = z.strictObject({
  id: Id,
  kind: NodeKind,
  x: Coordinate,
  y: Coordinate,
  ...Basics.partial().shape,
  ...Extras.partial().shape,
  making: Making.optional(),
});
export const NodeMoved = z.strictObject({ id: Id, x: Coordinate, y: Coordinate });
export const NodeUpdated = z.strictObject({ id: Id, ...Basics.partial().shape, ...clearable(Extras.shape) });
export const NodeChosen = z.strictObject({ id: Id, choice: Choice.nullable() });

export const YjsUpdate = z.string().max(LIMITS.proposalBytes, { abort: true }).check(z.base64());
export const TextEdited = z.strictObject({ id: Id, base: Id, update: YjsUpdate });

export const Node = z.object({
  id: Id,
  kind: NodeKind,
  x: Coordinate,
  y: Coordinate,
  ...Basics.shape,
  ...Extras.partial().shape,
  provenance: z.object({ actor: Id, seq: Seq, at: z.string(), proposal: Id, ...Making.shape }),
  choice: Choice.optional(),
  chosenAt: Seq.optional(),
  lockedBy: Id.optional(),
  revisedAt: Seq.describe("The last change to what its consumers read"),
  changed: z
    .object({ seq: Seq, actor: Id, rivalSeq: Seq })
    .describe("The last change of content, and the last one by any other actor"),
});
export type Node = Readonly<z.infer<typeof Node>>;

export const DEFAULT_SIZE: Record<NodeKind, { width: number; height: number }> = {
  text: { width: 260, height: 140 },
  image: { width: 320, height: 240 },
  video: { width: 400, height: 260 },
  audio: { width: 320, height: 110 },
  page: { width: 480, height: 340 },
  slide: { width: 400, height: 260 },
  deck: { width: 400, height: 300 },
  file: { width: 260, height: 100 },
  link: { width: 280, height: 110 },
  group: { width: 600, height: 400 },
};

export const BRAND_CARD = { width: 360, height: 260 };
