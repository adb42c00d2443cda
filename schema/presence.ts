import * as z from "zod";
import { Member } from "./member.ts";

const Point = z.object({ x: z.number(), y: z.number() });
const Ids = z.array(z.string());

/** Peers write what they like, so a field that does not parse reads as absent. */
const lenient = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined);

/** What is too fleeting to be an event. */
const Presence = z.object({
  cursor: lenient(Point),
  selection: lenient(Ids),
  drag: lenient(z.object({ nodes: Ids, by: Point })),
  resize: lenient(Point.extend({ node: z.string(), width: z.number().positive(), height: z.number().positive() })),
  /** The centre of what the peer sees, in canvas coordinates. */
  view: lenient(Point.extend({ zoom: z.number().positive() })),
  /** Yjs relative positions, as JSON, in a node's text. */
  caret: lenient(z.object({ node: z.string(), anchor: z.looseObject({}), head: z.looseObject({}) })),
  /** The slide that the peer is showing to an audience. */
  presenting: lenient(z.object({ deck: z.string(), slide: z.string() })),
  /** An agent's run, and the reply that its model is still writing. */
  run: lenient(z.object({ id: z.string(), text: z.string() })),
  /** One browser tab or program, across its reconnections. */
  tab: lenient(z.string()),
});
export type Presence = z.infer<typeof Presence>;

/** The server stamps `user` on every state, whatever the sender put there. */
export const StampedPresence = Presence.extend({ user: Member.pick({ actor: true, name: true, kind: true }) });
export type StampedPresence = z.infer<typeof StampedPresence>;
