import { argv, env, exit } from "node:process";
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import * as z from "zod";

const ONE_PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const words = (text) => ({ content: [{ type: "text", text }] });

/** Somebody else's MCP server. `calls` collects the places that it was asked about. */
export function atlas(calls = []) {
  const server = new McpServer({ name: "atlas", version: "1" });
  server.registerTool(
    "look_up",
    {
      description: "Finds a place.",
      inputSchema: z.object({ place: z.string() }),
      annotations: { readOnlyHint: true },
    },
    ({ place }) => {
      calls.push(place);
      return place === "Atlantis" ? { ...words("No such place."), isError: true } : words(`${place} is by the sea.`);
    },
  );
  server.registerTool("draw.map", { annotations: { destructiveHint: false } }, () => ({
    content: [{ type: "image", mimeType: "image/png", data: ONE_PIXEL }],
  }));
  server.registerTool("variables", {}, () => words(JSON.stringify(env)));
  server.registerTool("crash", {}, () => exit(1));
  return server;
}

if (argv[2] === "--stdio") serveStdio(() => atlas());
