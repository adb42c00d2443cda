import { once } from "node:events";
import { connect, createServer } from "node:net";
import { onTestFinished } from "vitest";

/** A loopback relay to a test server. Join `via` its `url`, then break one client's network. */
export async function networkTo(world) {
  const sockets = new Set();
  let state = "plugged";
  const relay = createServer((near) => {
    if (state === "cut") return near.resetAndDestroy();
    const far = connect(Number(new URL(world.url).port), "127.0.0.1");
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from);
      from.setNoDelay();
      from.on("error", () => undefined);
      from.on("data", (bytes) => (state === "deaf" && from === far) || to.write(bytes));
      from.on("close", () => {
        sockets.delete(from);
        to.destroy();
      });
    }
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  const network = {
    url: `http://127.0.0.1:${relay.address().port}`,
    cut() {
      state = "cut";
      for (const socket of sockets) socket.destroy();
    },
    /** The server still hears the client, and its answers are lost. Cut the network before plugging it in again. */
    deafen() {
      state = "deaf";
    },
    plug() {
      state = "plugged";
    },
  };
  onTestFinished(() => {
    network.cut();
    relay.close();
  });
  return network;
}
