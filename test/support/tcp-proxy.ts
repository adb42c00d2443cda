import { once } from "node:events";
import { connect, createServer } from "node:net";
import { onTestFinished } from "vitest";

/** A round-robin proxy to the loopback ports that `targets` returns. It serves as a load balancer, or to inject network faults. */
export async function tcpProxy(targets) {
  const sockets = new Set();
  let [next, isStalled, replyToDrop] = [0, false, undefined];
  const listener = createServer({ noDelay: true }, (near) => {
    const ports = targets();
    const far = connect({ port: Number(ports[next++ % ports.length]), host: "127.0.0.1", noDelay: true });
    let onReply = null;
    near.on("data", (bytes) => {
      if (replyToDrop?.isRequest(bytes)) [onReply, replyToDrop] = [replyToDrop.lost, undefined];
      far.write(bytes);
    });
    far.on("data", (bytes) => (onReply ? onReply(far.destroy()) : near.write(bytes)));
    for (const [one, other] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(one);
      if (isStalled) one.pause();
      one
        .on("error", () => undefined)
        .on("close", () => {
          sockets.delete(one);
          other.destroySoon();
        });
    }
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    listener.close();
  });
  const { port } = listener.address();
  const stall = (stalled) => {
    isStalled = stalled;
    for (const socket of sockets) socket[stalled ? "pause" : "resume"]();
  };
  return {
    port,
    url: `http://127.0.0.1:${port}`,
    /** Connections stay open, and nothing moves on them. */
    stall: () => stall(true),
    resume: () => stall(false),
    /** The next request that matches reaches the service. The connection is then broken before the reply gets back. */
    loseReplyTo: (isRequest) =>
      new Promise((lost) => {
        replyToDrop = { isRequest, lost };
      }),
  };
}

/** A proxy in front of the service at `address`, and the same address through it. */
export async function proxied(address) {
  const url = new URL(address);
  const { port } = url;
  const proxy = await tcpProxy(() => [port]);
  url.port = proxy.port;
  return { ...proxy, address: url.href };
}
