// A site with a page and a sign-in of its own, and Pentimento at /canvas. Compile it, or drop its types, and run:
//
//   node embed.js DATA_FOLDER [PORT]
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { createPentimento, type HostUser } from "pentimento/server";

const [data = "data", port = "3000"] = process.argv.slice(2);

/** In place of a real site's accounts: whoever opens the printed link is signed in as this user. */
const session = randomUUID();
const user: HostUser = { id: "1", name: "Site owner", createsProjects: true };

const pentimento = await createPentimento({
  data,
  basePath: "/canvas",
  identify: ({ headers }) => (headers.get("cookie")?.split("; ").includes(`session=${session}`) ? user : undefined),
});

const server = createServer((request, response) => {
  if (/^\/canvas($|[/?])/.test(request.url ?? "")) return pentimento.listener(request, response);
  if (request.url === `/sign-in/${session}`) response.setHeader("set-cookie", `session=${session}; Path=/; HttpOnly`);
  response.setHeader("content-type", "text/html").end('<h1>Our site</h1><a href="/canvas">Open the canvas</a>');
});
server.on("upgrade", pentimento.upgrade);
server.listen(Number(port), "127.0.0.1", () => {
  console.log(`http://127.0.0.1:${(server.address() as AddressInfo).port}/sign-in/${session}`);
});

for (const signal of ["SIGINT", "SIGTERM"]) {
  process.once(signal, () => pentimento.close().then(() => server.close()));
}
