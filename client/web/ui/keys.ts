const IS_APPLE = /Mac|iPhone|iPad/.test(navigator.userAgent);

const SIGNS: Record<string, string> = IS_APPLE
  ? { Mod: "⌘", Shift: "⇧", Alt: "⌥", Escape: "Esc" }
  : { Mod: "Ctrl", Escape: "Esc" };

export const formatKeys = (keys: string): string =>
  keys
    .split(/\+(?!$)/)
    .map((part) => SIGNS[part] ?? part)
    .join(" ");

export function matches(keys: string, event: KeyboardEvent): boolean {
  const parts = keys.split(/\+(?!$)/);
  const key = parts.at(-1) ?? "";
  // A layout may need Shift for a symbol, so symbols ignore Shift. Without Latin letters, the physical key is matched.
  const isSign = /^[^\w]$/.test(key);
  const pressed = /^[a-z]$/i.test(event.key) ? event.key : (event.code.match(/^(?:Key|Digit)(.)$/)?.[1] ?? event.key);
  return (
    (isSign ? event.key : pressed).toLowerCase() === key.toLowerCase() &&
    parts.includes("Mod") === (event.metaKey || event.ctrlKey) &&
    parts.includes("Alt") === event.altKey &&
    (isSign || parts.includes("Shift") === event.shiftKey)
  );
}
