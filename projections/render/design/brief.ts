import { Direction, type Style } from "../../../schema/theme.ts";
import { isDark, mix } from "./color.ts";

/** Reads a style brief by its keywords, in English or Chinese. A model can set a style's fields directly instead. */

/** Alternatives in Latin letters match whole words only. */
const words = (alternatives: string): RegExp => new RegExp(`(?<![a-z])(?:${alternatives})(?![a-z])`);

const DARK = words("dark|night|深色|暗色|暗黑|夜");
const MOODS: [Direction, RegExp][] = [
  ["editorial", words("warm|magazine|classic|academic|literary|vintage|elegant|温暖|杂志|复古|学术|优雅|典雅")],
  ["botanical", words("natural|nature|organic|calm|soft|自然|清新|柔和")],
  ["signal", words("bold|poster|loud|playful|energetic|大胆|海报|活泼")],
];
const MOODY = words("elegant|luxury|luxurious|cinematic|warm|gallery|优雅|奢华|电影");

const HUES: [RegExp, string][] = [
  [words("navy|深蓝|藏青"), "#14295c"],
  [words("teal|turquoise|cyan|青"), "#0a9396"],
  [words("blue|蓝"), "#2563eb"],
  [words("green|绿"), "#1f8a4c"],
  [words("pink|magenta|粉"), "#db3a83"],
  [words("red|crimson|红"), "#d02a2a"],
  [words("orange|coral|橙"), "#ea6a12"],
  [words("yellow|gold|golden|amber|黄|金"), "#e0a91b"],
  [words("purple|violet|紫"), "#7c3aed"],
  [words("brown|棕"), "#85552f"],
  [words("gr[ae]y|monochrome|灰"), "#5b616b"],
];
const BACKGROUNDS: [RegExp, string][] = [
  [words("white|白"), "#ffffff"],
  [words("cream|ivory|beige|米色"), "#faf4e6"],
  [words("black|黑"), "#0c0c0d"],
];

const HEX = /#[0-9a-f]{6}\b/;
const NEGATED = /\b(?:not?|avoid|without|never)\b.*|(?:不要|避免|不用).*/;
const BACKGROUND = words("backgrounds?|背景|底");
const PALE = words("light|pale|pastel|soft|浅|淡");

const named = (table: [RegExp, string][], clause: string): string | undefined =>
  table.find(([pattern]) => pattern.test(clause))?.[1];

function backgroundIn(clause: string): string | undefined {
  const hue = named(HUES, clause);
  const deep = hue && !PALE.test(clause) && (DARK.test(clause) || (isDark(hue) && /navy|深|藏/.test(clause)));
  const shade = hue && (deep ? mix(hue, "#05070c", 0.7) : mix(hue, "#ffffff", 0.92));
  return clause.match(HEX)?.[0] ?? named(BACKGROUNDS, clause) ?? shade;
}

export function readBrief(brief: string): Style {
  const clauses = brief
    .toLowerCase()
    .split(/[,;.\n，；。、]|\b(?:with|and|but)\b|(?=\bon\b)/)
    .map((clause) => clause.replace(NEGATED, ""));
  const all = clauses.join(",");
  const style: Style = {};
  for (const clause of clauses) {
    const isBackground = BACKGROUND.test(clause) || /^on\b/.test(clause);
    const color = isBackground ? backgroundIn(clause) : (clause.match(HEX)?.[0] ?? named(HUES, clause));
    if (color) style[isBackground ? "background" : "accent"] ??= color;
  }
  // "Dark green accent" darkens the accent, and not the page.
  const darkens = (clause: string): boolean =>
    DARK.test(clause) && !/accent|text|heading|dark (?:green|blue|red)/.test(clause);
  const dark = style.background ? isDark(style.background) : clauses.some(darkens);
  const mood = dark ? (MOODY.test(all) ? "noir" : "midnight") : MOODS.find(([, pattern]) => pattern.test(all))?.[0];
  const direction = Direction.options.find((name) => words(name).test(all)) ?? mood;
  if (direction) style.direction = direction;
  if (words("sans|无衬线|黑体").test(all)) style.headings = "sans";
  if (/(?<!sans[- ]?)\bserif|(?<!无)衬线|宋体/.test(all)) style.headings = "serif";
  if (words("mono|monospaced?|typewriter|terminal|等宽").test(all)) style.headings = "mono";
  return style;
}
