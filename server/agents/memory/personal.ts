import { readEvents } from "../../../events/read.ts";
import type { Store } from "../../../events/store.ts";
import type { Canvas } from "../../../projections/canvas/canvas.ts";
import { fold } from "../../../projections/canvas/fold.ts";
import { chainOf } from "../../../projections/canvas/members.ts";
import type { Memory } from "../../../schema/memory.ts";

/** A person's memory is in their account's stream, since every member can read all of a project's. */

export async function personalMemories(store: Store, account: string): Promise<Memory[]> {
  return [...fold(await readEvents(store, account)).memories.values()];
}

/** The person whom an actor works for, if there is one. */
export function personBehind(canvas: Canvas, actor: string): string | undefined {
  const principal = chainOf(canvas, actor).at(-1);
  return principal?.kind === "human" ? principal.actor : undefined;
}
