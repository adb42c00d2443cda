import type { Brand } from "../../../schema/brand.ts";
import type { Direction, Style, Typeface } from "../../../schema/theme.ts";
import type { BrandedStyle } from "../../canvas/brand.ts";
import { readBrief } from "./brief.ts";
import { contrast, isDark, legible, mix } from "./color.ts";
import { FONTS, type Font, fontOf, SHIPPED, type ShippedFamily, themeFont } from "./fonts.ts";

export const ACCENTS = ["accent1", "accent2", "accent3", "accent4", "accent5", "accent6"] as const;
export type Paint = "background" | "surface" | "ink" | "muted" | (typeof ACCENTS)[number];

export const accentAt = (index: number): Paint => ACCENTS[index % ACCENTS.length] ?? "accent1";

export interface Theme {
  direction: Direction;
  dark: boolean;
  colors: Record<Paint, string>;
  /** The main accent as it was asked for, for artwork. `accent1` is the same, unless text in it would be hard to read. */
  brandColor: `#${string}`;
  headings: Font;
  body: Font;
  boldHeadings: boolean;
  brand?: Brand;
}

interface Look {
  mood: string;
  background: string;
  ink: string;
  accent: string;
  /** The other five accents. */
  more: string;
  headings: ShippedFamily;
  /** One with the widths of an Office font, so that paragraphs break alike in PowerPoint. */
  body: ShippedFamily;
}

export const DIRECTIONS: Record<Direction, Look> = {
  paper: {
    mood: "Light and clear",
    background: "#ffffff",
    ink: "#171c28",
    accent: "#2450c8",
    more: "#0b8577 #d9701a #8a4bd0 #cf3c62 #5d6b82",
    headings: "Arimo",
    body: "Arimo",
  },
  editorial: {
    mood: "Warm, like a printed magazine",
    background: "#faf6ee",
    ink: "#271f19",
    accent: "#a23b22",
    more: "#2c6470 #b07a14 #5c6b2f #74436b #7a6a5b",
    headings: "Playfair Display",
    body: "Gelasio",
  },
  botanical: {
    mood: "Soft and natural",
    background: "#f5f8f3",
    ink: "#17261d",
    accent: "#25684a",
    more: "#b3661f #3a74a0 #86781a #a04a66 #617468",
    headings: "Lora",
    body: "Carlito",
  },
  signal: {
    mood: "Bold, like a poster",
    background: "#fffdf8",
    ink: "#121212",
    accent: "#d2281e",
    more: "#1b49c8 #b97d00 #0a8060 #7a35b8 #555555",
    headings: "Space Grotesk",
    body: "Arimo",
  },
  midnight: {
    mood: "Dark and technical",
    background: "#0e1526",
    ink: "#eef2fb",
    accent: "#6cb2ff",
    more: "#52d6b5 #ffb45c #c19bff #ff86a1 #97a6c4",
    headings: "DM Sans",
    body: "Arimo",
  },
  noir: {
    mood: "Dark and quiet, like a gallery at night",
    background: "#131211",
    ink: "#f3eee6",
    accent: "#d9b269",
    more: "#8db8ad #d98b73 #a9a0d4 #b9c27e #a39c92",
    headings: "Playfair Display",
    body: "Carlito",
  },
};

const fontFor = (own: ShippedFamily, asked: Typeface | undefined): Font =>
  asked && asked !== SHIPPED[own].kind ? FONTS[asked] : themeFont(own);

/**
 * Whatever colours are asked for, text keeps a contrast of 4.5. A chart's marks keep a contrast of 3, except in a
 * brand's own colours, which stay exact.
 */
function deriveTheme({ brand, ...style }: BrandedStyle): Theme {
  const asked: Style = brand
    ? { direction: brand.direction, background: brand.background, accent: brand.accents?.[0] }
    : { ...readBrief(style.brief ?? ""), ...style };
  const direction = asked.direction ?? (asked.background && isDark(asked.background) ? "midnight" : "paper");
  const look = DIRECTIONS[direction];
  const { background = look.background, accent = look.accent } = asked;
  const dark = isDark(background);
  const [toward, away] = dark ? ["#ffffff", "#000000"] : ["#000000", "#ffffff"];
  const tinted = mix(background, mix(accent, toward, 0.4), dark ? 0.09 : 0.06);
  const surface = contrast(tinted, toward) >= 4.5 ? tinted : mix(background, away, 0.12);
  const on = (color: string, ratio: number): string => legible(color, [background, surface], ratio);
  const ink = brand?.ink ? on(brand.ink, 4.5) : on(look.ink, 7);
  const other = (index: number): string => brand?.accents?.[index + 1] ?? on(look.more.split(" ")[index] ?? accent, 3);
  const colors = {
    background,
    surface,
    ink,
    muted: on(mix(ink, background, 0.38), 4.5),
    accent1: on(accent, 4.5),
    accent2: other(0),
    accent3: other(1),
    accent4: other(2),
    accent5: other(3),
    accent6: other(4),
  };
  const headings = brand?.headings ? fontOf(brand.headings) : fontFor(look.headings, asked.headings);
  const body = brand?.body ? fontOf(brand.body) : fontFor(look.body, asked.body);
  const brandColor = `#${(brand ? accent : colors.accent1).slice(1).toLowerCase()}` as const;
  return { direction, dark, colors, brandColor, headings, body, boldHeadings: headings.kind !== "serif", brand };
}

const MOST_THEMES = 100;
const themes = new Map<string, Theme>();

/** Finding legible colours is slow, and every slide that is drawn asks for them. */
export function themeOf(style: BrandedStyle = {}): Theme {
  const key = JSON.stringify(style);
  const theme = themes.get(key) ?? deriveTheme(style);
  if (themes.size >= MOST_THEMES) themes.clear();
  themes.set(key, theme);
  return theme;
}
