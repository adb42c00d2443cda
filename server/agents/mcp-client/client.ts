import {
  type CallToolResult,
  Client,
  SdkHttpError,
  StreamableHTTPClientTransport,
  type Tool,
  type Transport,
} from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { PRODUCT } from "../../platform/package.ts";
import type { McpEntry } from "../settings/settings.ts";

const CONNECT_MS = 20_000;
const CALL_MS = 600_000;

/**
 * A stdio server gets only the environment variables that its entry names and a few harmless ones, so it never sees
 * this server's keys.
 */
const transportFor = (entry: McpEntry): Transport =>
  "url" in entry
    ? new StreamableHTTPClientTransport(new URL(entry.url), { requestInit: { headers: entry.headers } })
    : new StdioClientTransport({ command: entry.command, args: entry.args, env: entry.env });

/** The connection to an MCP server that the administrator has configured. A lost one is made again for the next call. */
export class McpClient {
  readonly name: string;
  readonly entry: McpEntry;
  #connection?: Promise<Client>;

  constructor(name: string, entry: McpEntry) {
    this.name = name;
    this.entry = entry;
  }

  connect(): Promise<Client> {
    if (this.#connection) return this.#connection;
    const client = new Client(PRODUCT, {
      versionNegotiation: { mode: "auto", probe: { timeoutMs: CONNECT_MS / 2 } },
    });
    const connection = client.connect(transportFor(this.entry), { timeout: CONNECT_MS }).then(() => client);
    const forget = (): void => {
      if (this.#connection === connection) this.#connection = undefined;
    };
    client.onclose = forget;
    connection.catch(forget);
    this.#connection = connection;
    return connection;
  }

  async tools(): Promise<Tool[]> {
    return (await (await this.connect()).listTools(undefined, { timeout: CONNECT_MS })).tools;
  }

  async call(name: string, input: Record<string, unknown>, signal: AbortSignal): Promise<CallToolResult> {
    const client = await this.connect();
    return client.callTool({ name, arguments: input }, { signal, timeout: CALL_MS }).catch(async (error) => {
      // A server that has restarted no longer knows our session.
      if (error instanceof SdkHttpError) await client.close();
      throw error;
    });
  }

  /** Removes the entry's header and environment values from text, since every member reads the log. */
  redact(text: string): string {
    const values = Object.values(("url" in this.entry ? this.entry.headers : this.entry.env) ?? {});
    const secrets = values.flatMap((value) => value.split(" ")).filter((word) => word.length >= 8);
    return secrets.reduce((rest, secret) => rest.replaceAll(secret, "[secret]"), text);
  }

  async close(): Promise<void> {
    await this.#connection?.then(
      (client) => client.close(),
      () => undefined,
    );
  }
}
