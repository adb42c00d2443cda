import { once } from "node:events";
import { connect, createServer } from "node:net";
import { onTestFinished } from "vitest";

/** A TCP proxy to a test server. Join `via` its `url`, then break one client's network. */
export async function networkTo(world) {
  const sockets = new Set();
  let state = "up";
  const proxy = createServer((near) => {
    if (state === "cut") return near.resetAndDestroy();
    const far = connect(Number(new URL(world.url).port), "127.0.0.1");
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from);
      from.setNoDelay();
      from.on("error", () => undefined);
      from.on("data", (bytes) => (state === "dropping" && from === far) || to.write(bytes));
      from.on("close", () => {
        sockets.delete(from);
        to.destroy();
      });
    }
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  const network = {
    url: `http://127.0.0.1:${proxy.address().port}`,
    cut() {
      state = "cut";
      for (const socket of sockets) socket.destroy();
    },
    /** Requests still reach the server, and its replies are dropped. Call `cut` before `restore`. */
    dropReplies() {
      state = "dropping";
    },
    restore() {
      state = "up";
    },
  };
  onTestFinished(() => {
    network.cut();
    proxy.close();
  });
  return network;
}
