import { vi } from "vitest";
import { networkTo } from "./client-network.ts";
import { canvasOf } from "./runs.ts";
import { serve } from "./server.ts";

/** A server that holds `drafts`, and two editors who can each go offline. */
export async function team(drafts = []) {
  const world = await serve();
  if (drafts.length > 0) await world.propose(drafts);
  async function member(name) {
    const network = await networkTo(world);
    const client = await world.join({ name, via: network.url });
    return Object.assign(client, {
      network,
      goOffline: () => network.cut(),
      goOnline() {
        network.restore();
        if (client.status !== "online") client.reconnect();
      },
      /** One editing session, which is one step to undo. */
      type(node, edit) {
        const editor = client.editText(node, { undoStep: Symbol("typing") });
        edit(editor.text);
        editor.close();
      },
    });
  }
  const [a, b] = [await member("A"), await member("B")];
  const until = (condition) => vi.waitUntil(condition, { interval: 1, timeout: 20_000 });
  /** Waits until both are online, have nothing pending and have the whole log. Returns the server's canvas. */
  async function synced() {
    for (const client of [a, b]) client.goOnline();
    await until(() => a.pending + b.pending === 0);
    const canvas = await canvasOf(world);
    await until(() => a.confirmed.seq >= canvas.seq && b.confirmed.seq >= canvas.seq);
    return canvas;
  }
  return { world, a, b, synced };
}
