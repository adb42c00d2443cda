import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { HocuspocusProvider, HocuspocusProviderWebsocket } from "@hocuspocus/provider";
import WebSocket from "ws";
import { WebsocketProvider } from "y-websocket";
import * as Y from "yjs";
import { launch, newFolder } from "./processes.ts";
import { framed, pack, thinClient } from "./thin-client.ts";
import { editAt, NODES, nodeAt, numberOf, WRITERS } from "./work.ts";

const [SYNC, AWARENESS, AUTH, UPDATE] = [0, 1, 2, 2];

/** The two ways in which people keep nodes in a `Y.Map`. */
const SHAPES = {
  objects: {
    make: (node) => node,
    move: (nodes, { id, x, y }) => nodes.set(id, { ...nodes.get(id), x, y }),
    xOf: (node) => node.x,
    watch: (nodes, moved) =>
      nodes.observe(({ keysChanged }) => keysChanged.forEach((id) => void moved(nodes.get(id).x))),
  },
  maps: {
    make: (node) => new Y.Map(Object.entries(node)),
    move(nodes, { id, x, y }) {
      nodes.get(id).set("x", x);
      nodes.get(id).set("y", y);
    },
    xOf: (node) => node.get("x"),
    watch: (nodes, moved) => nodes.observeDeep((events) => events.forEach(({ target }) => void moved(target.get("x")))),
  },
};

function seeded(shape) {
  const doc = new Y.Doc();
  doc.clientID = 1;
  doc.transact(() => {
    for (let index = 0; index < NODES; index++) doc.getMap("nodes").set(`node-${index}`, shape.make(nodeAt(index)));
  });
  return doc;
}

/** Each writer's updates build only on the seed and on its own, so one document can make them all. */
function editorOf(shape) {
  const doc = seeded(shape);
  const made = [];
  doc.on("update", (update) => made.push(update));
  return (number) => {
    while (made.length <= number) {
      doc.clientID = 2 ** 31 + (made.length % WRITERS);
      doc.transact(() => shape.move(doc.getMap("nodes"), editAt(made.length)));
    }
    return made[number];
  };
}

function peer(name, server, shape, { open, path, head, greeting }) {
  const updateFor = editorOf(shape);
  let rooms = 0;
  const newName = () => `${shape === SHAPES.maps ? "maps" : "objects"} ${rooms++}`;
  async function newRoom() {
    const room = newName();
    return {
      client: () => thinClient(server.port, path(room), greeting?.(room)),
      editFrame: (number) => framed(pack(...head(room), SYNC, UPDATE, updateFor(number))),
      awarenessFrame: (update) => framed(pack(...head(room), AWARENESS, update)),
      async observe(shown) {
        const { doc, awareness, close } = await open(room);
        const nodes = doc.getMap("nodes");
        shape.watch(nodes, (x) => shown(numberOf(x)));
        return {
          xOf: (id) => shape.xOf(nodes.get(id)),
          cursors: () => [...awareness.getStates().values()].map(({ cursor }) => cursor),
          close,
        };
      },
    };
  }
  return { ...server, name, newRoom, openCold: (port) => open(newName(), port) };
}

export async function startHocuspocus(shapeName) {
  const [shape, folder] = [SHAPES[shapeName], newFolder()];
  writeFileSync(join(folder, shapeName), Y.encodeStateAsUpdate(seeded(shape)));
  const server = await launch("hocuspocus.mjs", () => [folder]);
  const open = (name, port = server.port) =>
    new Promise((resolve) => {
      const socket = new HocuspocusProviderWebsocket({
        url: `ws://127.0.0.1:${port}`,
        WebSocketPolyfill: WebSocket,
      });
      const close = () => {
        provider.destroy();
        socket.destroy();
      };
      const provider = new HocuspocusProvider({
        ...{ websocketProvider: socket, name },
        onSynced: () => resolve({ doc: provider.document, awareness: provider.awareness, close }),
      });
      provider.attach();
    });
  const protocol = { open, path: () => "/", head: (room) => [room], greeting: (room) => pack(room, AUTH, 0, "") };
  return peer(`Hocuspocus, ${shapeName}`, server, shape, protocol);
}

/** It has no way to load a document, so the observer brings the nodes. */
export async function startYWebsocket() {
  const server = await launch("y-websocket/node_modules/@y/websocket-server/src/server.js", () => []);
  const path = (room) => `/${room.replace(" ", "-")}`;
  const enter = async (room, doc) => {
    const options = { WebSocketPolyfill: WebSocket, disableBc: true };
    const provider = new WebsocketProvider(`ws://127.0.0.1:${server.port}`, path(room).slice(1), doc, options);
    if (doc.getMap("nodes").size === 0) await new Promise((resolve) => doc.getMap("nodes").observe(resolve));
    return { doc, awareness: provider.awareness, close: () => [provider, doc].forEach((part) => void part.destroy()) };
  };
  async function open(room) {
    const [founder, observer] = await Promise.all([enter(room, seeded(SHAPES.objects)), enter(room, new Y.Doc())]);
    founder.close();
    return observer;
  }
  return peer("y-websocket, objects", server, SHAPES.objects, { open, path, head: () => [] });
}
