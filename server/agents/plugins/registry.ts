import type { Logger } from "pino";
import { BASE_MANIFEST, type ServerManifest } from "../../../schema/manifest.ts";
import { SCRIPTS, TOOLS } from "../../built-in.ts";
import { McpClient } from "../mcp-client/client.ts";
import { toolsOf } from "../mcp-client/tools.ts";
import type { AgentSettings } from "../settings/settings.ts";
import { assertKnownApprovals } from "./permission.ts";
import type { Script } from "./script.ts";
import { findSkills, type Skill } from "./skills.ts";
import { jsonSchemaOf, listingOf, type Tool } from "./tool.ts";

/** What a server offers. It is settled at start, so every step's manifest is the one that it really ran under. */
export interface Registry {
  tools: ReadonlyMap<string, Tool>;
  /** For each tool that is left out, what would enable it. */
  unavailable: ReadonlyMap<string, string>;
  scripts: ReadonlyMap<string, Script>;
  skills: ReadonlyMap<string, Skill>;
  manifest: ServerManifest;
  /** Ends the connections to outside MCP servers. */
  close(): Promise<void>;
}

export async function openRegistry(
  settings: AgentSettings,
  extra: { tools?: Tool[]; scripts?: Script[]; log?: Logger } = {},
): Promise<Registry> {
  const tools = new Map<string, Tool>();
  const unavailable = new Map<string, string>();
  const warn = (message: string): void => extra.log?.warn(message);
  const declared = [...TOOLS, ...(extra.tools ?? [])];
  const lacks = await Promise.all(declared.map((tool) => tool.lacks?.(settings)));
  for (const [index, tool] of declared.entries()) {
    if (tools.has(tool.name) || unavailable.has(tool.name)) throw new Error(`Two tools are named "${tool.name}".`);
    const advice = lacks[index];
    if (advice) unavailable.set(tool.name, advice);
    else tools.set(tool.name, tool);
  }
  assertKnownApprovals({ tools, unavailable }, settings.defaults.approve, "agents.yaml: defaults.approve");
  const servers = Object.entries(settings.mcp).map(([name, entry]) => new McpClient(name, entry));
  const outside = await Promise.all(servers.map((server) => toolsOf(server, warn)));
  for (const tool of outside.flat()) tools.set(tool.name, tool);
  const scripts = new Map([...SCRIPTS, ...(extra.scripts ?? [])].map((script) => [script.id, script]));
  const skills = await findSkills(settings.skills, warn);
  const offer: ServerManifest = {
    ...BASE_MANIFEST,
    skills: [...skills.values()].map(({ name, description }) => ({ name, description })),
    tools: [...tools.values()].map(listingOf),
    scripts: [...scripts.values()]
      .filter(({ unlisted }) => !unlisted)
      .map(({ id, name, description, input }) => ({
        id,
        name,
        description,
        input: jsonSchemaOf(input),
      })),
  };
  const close = async (): Promise<void> => void (await Promise.all(servers.map((server) => server.close())));
  return { tools, unavailable, scripts, skills, manifest: offer, close };
}
