import type { InitializeConfig } from "mermaid";
import { mix } from "./color.ts";
import { accentAt, type Theme } from "./theme.ts";

/** The size of most text in Mermaid's drawing, in its own units. */
export const MERMAID_TEXT = 16;

/** Gives a diagram the theme's colours, and spacing that suits a slide. A diagram's own styles and settings win. */
export function configOf({ colors, dark }: Theme): InitializeConfig {
  const { background, surface, ink, muted, accent1 } = colors;
  const accent = (index: number): string => colors[accentAt(index)];
  const tint = (index: number, share = 0.2): string => mix(background, accent(index), share);
  const numbered = (name: string, color: (index: number) => string, first = 0) =>
    Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`${name}${index + first}`, color(index)]));
  const rule = mix(background, muted, 0.4);
  return {
    theme: "base",
    deterministic: true,
    output: { cssVariables: false },
    limits: { maxSourceLength: 20_000, maxNodes: 100, maxEdges: 150 },
    flowchart: { nodeSpacing: 30, rankSpacing: 34, padding: 10, minNodeWidth: 48, wrappingWidth: 150 },
    sequence: { mirrorActors: false, height: 44, width: 130 },
    gantt: { useWidth: 900, fontSize: 15, sectionFontSize: 15, barHeight: 30, barGap: 8, leftPadding: 110 },
    themeVariables: {
      darkMode: dark,
      background,
      fontSize: `${MERMAID_TEXT}px`,
      strokeWidth: 1.5,
      primaryColor: surface,
      primaryBorderColor: accent1,
      primaryTextColor: ink,
      secondaryColor: tint(1),
      secondaryTextColor: ink,
      tertiaryColor: background,
      tertiaryBorderColor: rule,
      tertiaryTextColor: ink,
      textColor: ink,
      lineColor: muted,
      edgeLabelBackground: background,
      noteBkgColor: tint(2, 0.15),
      noteBorderColor: accent(2),
      noteTextColor: ink,
      sequenceNumberColor: background,
      actorLineColor: rule,
      gridColor: rule,
      taskBkgColor: tint(0),
      sectionBkgColor: tint(0),
      sectionBkgColor2: tint(0),
      altSectionBkgColor: background,
      activeTaskBkgColor: tint(1, 0.35),
      doneTaskBkgColor: mix(background, muted, 0.2),
      critBkgColor: tint(4, 0.3),
      critBorderColor: accent(4),
      rowOdd: background,
      rowEven: surface,
      pieOpacity: 1,
      pieStrokeColor: background,
      pieOuterStrokeColor: background,
      pieSectionTextColor: background,
      xyChart: { plotColorPalette: [0, 2, 1, 3, 4, 5].map(accent).join() },
      ...numbered("pie", accent, 1),
      ...numbered("git", accent),
      ...numbered("gitBranchLabel", () => background),
      ...numbered("fillType", tint),
      ...numbered("cScale", (index) => tint(index, 0.25)),
      ...numbered("cScaleInv", accent),
      ...numbered("cScaleLabel", () => ink),
    },
  };
}
