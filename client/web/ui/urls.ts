import { BASE_PATH } from "./mount.ts";

/** The browser sends the project's media cookie with these. */
export const assetUrl = (project: string, hash: string, width?: 128 | 512 | 1280 | 4032): string =>
  `${BASE_PATH}/api/v1/projects/${project}/assets/${encodeURIComponent(hash)}${width ? `?width=${width}` : ""}`;

/** The address if it is safe to follow, and otherwise nothing. */
export function safeUrl(text = ""): URL | undefined {
  const url = URL.parse(text.trim());
  return url && ["http:", "https:", "mailto:"].includes(url.protocol) ? url : undefined;
}
