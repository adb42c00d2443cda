import type { Logger } from "pino";
import { OFFER, type Offer } from "../../../schema/manifest.ts";
import { SCRIPTS, TOOLS } from "../../built-in.ts";
import { OutsideServer } from "../mcp-client/client.ts";
import { toolsOf } from "../mcp-client/tools.ts";
import type { AgentSettings } from "../settings/settings.ts";
import { demandKnownApprovals } from "./permission.ts";
import type { Script } from "./script.ts";
import { findSkills, type Skill } from "./skills.ts";
import { jsonSchemaOf, listingOf, type Tool } from "./tool.ts";

/** What a server offers. It is settled at start, so every step's manifest is the one that it really ran under. */
export interface Toolbox {
  tools: ReadonlyMap<string, Tool>;
  /** For each tool that is left out, what would enable it. */
  lacking: ReadonlyMap<string, string>;
  scripts: ReadonlyMap<string, Script>;
  skills: ReadonlyMap<string, Skill>;
  offer: Offer;
  /** Ends the connections to outside MCP servers. */
  close(): Promise<void>;
}

export async function openToolbox(
  settings: AgentSettings,
  extra: { tools?: Tool[]; scripts?: Script[]; log?: Logger } = {},
): Promise<Toolbox> {
  const tools = new Map<string, Tool>();
  const lacking = new Map<string, string>();
  const warn = (message: string): void => extra.log?.warn(message);
  const declared = [...TOOLS, ...(extra.tools ?? [])];
  const lacks = await Promise.all(declared.map((tool) => tool.lacks?.(settings)));
  for (const [index, tool] of declared.entries()) {
    if (tools.has(tool.name) || lacking.has(tool.name)) throw new Error(`Two tools are named "${tool.name}".`);
    const advice = lacks[index];
    if (advice) lacking.set(tool.name, advice);
    else tools.set(tool.name, tool);
  }
  demandKnownApprovals({ tools, lacking }, settings.defaults.approve, "agents.yaml: defaults.approve");
  const servers = Object.entries(settings.mcp).map(([name, entry]) => new OutsideServer(name, entry));
  const outside = await Promise.all(servers.map((server) => toolsOf(server, warn)));
  for (const tool of outside.flat()) tools.set(tool.name, tool);
  const scripts = new Map([...SCRIPTS, ...(extra.scripts ?? [])].map((script) => [script.id, script]));
  const skills = await findSkills(settings.skills, warn);
  const offer: Offer = {
    ...OFFER,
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
  return { tools, lacking, scripts, skills, offer, close };
}
