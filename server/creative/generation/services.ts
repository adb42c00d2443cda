import { OPENAI } from "../../agents/models/client.ts";
import type { AgentSettings } from "../../agents/settings/settings.ts";

export type Medium = "image" | "speech" | "video";

export interface Provider {
  model: string;
  url: string;
  key?: string;
  usd?: number;
}

const DEFAULTS = {
  image: { model: "gpt-image-2.6-flare", url: OPENAI, variable: "OPENAI_API_KEY" },
  speech: { model: "gpt-audio-1.5", url: OPENAI, variable: "OPENAI_API_KEY" },
  video: {
    model: "doubao-seedance-2-0-260128",
    url: "https://ark.cn-beijing.volces.com/api/v3",
    variable: "ARK_API_KEY",
  },
};

/** A key from the environment goes only to the service that it is for. For pictures, a run's `media` profile comes first. */
export function providerOf(
  medium: Medium,
  { media, env, profiles, roles }: AgentSettings,
  profile = roles.media,
): Provider | undefined {
  const entry = media[medium];
  const { model, url, variable } = DEFAULTS[medium];
  const chosen = medium === "image" && profile ? profiles.get(profile) : undefined;
  if (chosen)
    return {
      model: chosen.model,
      url: chosen.url,
      key: chosen.key,
      usd: (entry?.model ?? chosen.model) === chosen.model ? entry?.usd : undefined,
    };
  const isForAnother = url === OPENAI && env.OPENAI_BASE_URL && !env.OPENAI_BASE_URL.startsWith(OPENAI);
  const key = entry?.key ?? (entry?.url || isForAnother ? undefined : env[variable]);
  return key || entry?.url ? { model, url, ...entry, key } : undefined;
}

export function adviceOnProvider(medium: Medium, settings: AgentSettings): string | undefined {
  if (!providerOf(medium, settings))
    return `Set ${DEFAULTS[medium].variable}, or describe a service under media.${medium} in agents.yaml.`;
}

export function assertProvider(medium: Medium, settings: AgentSettings, profile?: string): Provider {
  const provider = providerOf(medium, settings, profile);
  if (!provider) throw new Error(adviceOnProvider(medium, settings));
  return provider;
}

export const priceOf = ({ usd }: Provider, units: number): number | null => (usd === undefined ? null : usd * units);
