/** The keys of an imported item that Pentimento has no field for. Any editor can set `foreign`, so it may not be JSON. */
export function foreignKeys(foreign: string | undefined): Record<string, unknown> {
  try {
    return { ...JSON.parse(foreign ?? "{}") };
  } catch {
    return {};
  }
}
