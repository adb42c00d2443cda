import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { Server } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import type { Api } from "../../client/sdk/index.ts";
import { PRODUCT } from "../platform/package.ts";
import { isUnreachable } from "./output.ts";

/** Relays MCP between standard input and output and a running server's `/mcp`. */
export async function relayMcp(api: Api, project: string | undefined): Promise<void> {
  // Asked first so that a wrong token or project is explained as in any other command.
  const { project: own } = await api.me();
  const [only, other] = project || own ? [] : await api.projects();
  const id = project || own || (!other && only?.id);
  if (!id) throw new Error("This token is not for one project. Name it: pentimento mcp PROJECT.");
  await api.manifest(id);

  const upstream = new Client(PRODUCT, { versionNegotiation: { mode: "auto" } });
  const address = new URL(`${api.url}/mcp?project=${encodeURIComponent(id)}`);
  await upstream.connect(
    new StreamableHTTPClientTransport(address, { requestInit: { headers: { authorization: `Bearer ${api.token}` } } }),
  );
  const explained = (error: unknown): never => {
    throw isUnreachable(error)
      ? new Error(`No Pentimento server answers at ${api.url}. Start it, and call again.`)
      : error;
  };
  serveStdio(() => {
    const server = new Server(PRODUCT, {
      capabilities: { tools: {} },
      instructions: upstream.getInstructions(),
    });
    server.setRequestHandler("tools/list", async () => ({
      tools: (await upstream.listTools().catch(explained)).tools,
    }));
    server.setRequestHandler("tools/call", async ({ params: { name, arguments: input } }, { mcpReq: { signal } }) => {
      const { content, structuredContent, isError } = await upstream
        .callTool({ name, arguments: input }, { signal })
        .catch(explained);
      return { content, structuredContent, isError };
    });
    return server;
  });
}
