import type { MediaProvider, MediaService, Medium } from "../../agents/plugins/providers.ts";
import type { Registry } from "../../agents/plugins/registry.ts";
import type { AgentSettings } from "../../agents/settings/settings.ts";
import { OPENAI } from "../../agents/settings/settings.ts";

const DEFAULTS = {
  image: { provider: "openai", model: "gpt-image-2.6-flare", url: OPENAI, variable: "OPENAI_API_KEY" },
  speech: { provider: "openai", model: "gpt-audio-1.5", url: OPENAI, variable: "OPENAI_API_KEY" },
  video: {
    provider: "seedance",
    model: "doubao-seedance-2-0-260128",
    url: "https://ark.cn-beijing.volces.com/api/v3",
    variable: "ARK_API_KEY",
  },
};

/** A key from the environment goes only to the service that it is for. For pictures, a run's `media` profile comes first. */
export function serviceFor(
  medium: Medium,
  { media, env, profiles, roles }: AgentSettings,
  profile = roles.media,
): MediaService | undefined {
  const entry = media[medium];
  const { provider, model, url, variable } = DEFAULTS[medium];
  if (entry?.provider && entry.provider !== provider)
    return { model: entry.provider, url: "", ...entry, provider: entry.provider };
  const chosen = medium === "image" && profile ? profiles.get(profile) : undefined;
  if (chosen)
    return {
      provider,
      model: chosen.model,
      url: chosen.url,
      key: chosen.key,
      usd: (entry?.model ?? chosen.model) === chosen.model ? entry?.usd : undefined,
    };
  const isForAnother = url === OPENAI && env.OPENAI_BASE_URL && !env.OPENAI_BASE_URL.startsWith(OPENAI);
  const key = entry?.key ?? (entry?.url || isForAnother ? undefined : env[variable]);
  return key || entry?.url ? { model, url, ...entry, provider, key } : undefined;
}

export function adviceOnService(medium: Medium, settings: AgentSettings): string | undefined {
  if (!serviceFor(medium, settings))
    return `Set ${DEFAULTS[medium].variable}, or describe a service under media.${medium} in agents.yaml.`;
}

export function requireService(medium: Medium, settings: AgentSettings, profile?: string): MediaService {
  const service = serviceFor(medium, settings, profile);
  if (!service) throw new Error(adviceOnService(medium, settings));
  return service;
}

/** The code that speaks the service's API. That a configured provider has it is checked at start. */
export function apiOf<Kind extends Medium>(
  medium: Kind,
  { provider }: MediaService,
  { providers }: Registry,
): NonNullable<MediaProvider[Kind]> {
  const api = providers.get(provider)?.[medium];
  if (!api) throw new Error(`The provider "${provider}" makes no ${medium}.`);
  return api;
}

export const priceOf = ({ usd }: MediaService, units: number): number | null =>
  usd === undefined ? null : usd * units;
