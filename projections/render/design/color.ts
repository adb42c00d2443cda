/** Colours as `#rrggbb`. */

const channelsOf = (hex: string): number[] => [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16));

export function mix(from: string, to: string, share: number): string {
  const target = channelsOf(to);
  const mixed = channelsOf(from).map((value, index) => Math.round(value + ((target[index] ?? 0) - value) * share));
  return `#${mixed.map((value) => value.toString(16).padStart(2, "0")).join("")}`;
}

function luminance(hex: string): number {
  const [red = 0, green = 0, blue = 0] = channelsOf(hex)
    .map((value) => value / 255)
    .map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

/** The contrast ratio of WCAG 2, from 1 to 21. */
export function contrast(a: string, b: string): number {
  const [first, second] = [luminance(a) + 0.05, luminance(b) + 0.05];
  return Math.max(first / second, second / first);
}

export const isDark = (hex: string): boolean => contrast(hex, "#ffffff") > contrast(hex, "#000000");

/** Lightens or darkens the colour just enough to reach the contrast ratio on every background. */
export function legible(color: string, backgrounds: [string, ...string[]], ratio: number): string {
  const pole = isDark(backgrounds[0]) ? "#ffffff" : "#000000";
  for (let share = 0; share < 1; share += 0.04) {
    const tried = mix(color, pole, share);
    if (backgrounds.every((ground) => contrast(tried, ground) >= ratio)) return tried;
  }
  return pole;
}
