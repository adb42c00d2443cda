/** Whether two JSON values say the same. Libraries' deep equality trips over a user's key named `constructor`. */
export function isSame(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (!a || !b || typeof a !== "object" || typeof b !== "object" || Array.isArray(a) !== Array.isArray(b)) return false;
  const ours = Object.entries(a);
  const theirs = new Map(Object.entries(b));
  return ours.length === theirs.size && ours.every(([key, value]) => isSame(value, theirs.get(key)));
}

/** `next`, made of the objects of `former` wherever they are equal, so that an unchanged part is known by its identity. */
export function sharingWith<Value>(former: unknown, next: Value): Value {
  if (isSame(former, next)) return former as Value;
  if (!former || !next || typeof former !== "object" || typeof next !== "object") return next;
  const shared = Object.entries(next).map(([key, part]) => [key, sharingWith(Reflect.get(former, key), part)] as const);
  return (Array.isArray(next) ? shared.map(([, part]) => part) : Object.fromEntries(shared)) as Value;
}
