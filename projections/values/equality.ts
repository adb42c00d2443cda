/** Whether two JSON values say the same. Libraries' deep equality trips over a user's key named `constructor`. */
export function isSame(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (!a || !b || typeof a !== "object" || typeof b !== "object" || Array.isArray(a) !== Array.isArray(b)) return false;
  const ours = Object.entries(a);
  const theirs = new Map(Object.entries(b));
  return ours.length === theirs.size && ours.every(([key, value]) => isSame(value, theirs.get(key)));
}
