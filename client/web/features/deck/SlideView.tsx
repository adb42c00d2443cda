import "./deck.css";
import { toJsxRuntime } from "hast-util-to-jsx-runtime";
import { memo, type ReactElement } from "react";
import { Fragment, jsx, jsxs } from "react/jsx-runtime";
import { type DeckSource, isDesigned, readSlide, type SlideSource } from "../../../../projections/render/deck/deck.ts";
import { type LaidSlide, laySlide, visibleShapes } from "../../../../projections/render/deck/layout.ts";
import { SLIDE } from "../../../../projections/render/deck/masters.ts";
import type { Shape } from "../../../../projections/render/design/shapes.ts";
import { svgOf } from "../../../../projections/render/design/svg.ts";
import { themeOf } from "../../../../projections/render/design/theme.ts";
import type { Style } from "../../../../schema/theme.ts";
import { useWorkspace } from "../../state/context.ts";
import { unlessPending, useLibraries } from "../../ui/loading-libraries.ts";
import { assetUrl } from "../../ui/urls.ts";
import { showFonts } from "../styles/fonts.ts";
import { DesignedSlide, type PlacedSlide } from "./DesignedSlide.tsx";

const MAX_CACHED_LAYOUTS = 600;
/** No slide can show more, and laying out a whole book would freeze the tab. */
const LONGEST_TEXT = 20_000;
const layouts = new Map<string, LaidSlide>();

/** A slide shows on its card, on its deck's and in the studio, and is laid out once for them all. */
export function cachedLayout(slide: SlideSource, style: Style): LaidSlide {
  const key = JSON.stringify([slide, style]);
  if (layouts.size > MAX_CACHED_LAYOUTS) layouts.clear();
  const lay = (text: string): LaidSlide => laySlide(readSlide({ ...slide, text }), themeOf(style));
  const known = layouts.get(key) ?? unlessPending(() => lay(slide.text.slice(0, LONGEST_TEXT)));
  if (known) layouts.set(key, known);
  return known ?? lay("*Drawing the diagram…*");
}

interface SlideViewProps {
  slide: SlideSource;
  deck: DeckSource;
  /** From 1. Without it there is no footer. */
  number?: number;
  /** Lets a designed slide's scripts and animations run. Only for the one slide that a person asked to see that way. */
  runsScripts?: boolean;
  /** Shapes of a Markdown slide to leave out, because a field is in their place. */
  omitted?: Shape[];
}

function MarkdownSlide({ slide, deck, number, omitted }: PlacedSlide & Pick<SlideViewProps, "omitted">): ReactElement {
  const { project } = useWorkspace();
  useLibraries();
  const theme = themeOf(deck.style);
  showFonts(project.id, theme);
  const pen = { theme, addressOf: ({ hash }: { hash: string }) => assetUrl(project.id, hash, 1280) };
  const shapes = visibleShapes(cachedLayout(slide, deck.style), deck.footer ?? deck.title, number, theme);
  return toJsxRuntime(
    svgOf(
      shapes.filter((shape) => !omitted?.includes(shape)),
      SLIDE,
      pen,
    ),
    { Fragment, jsx, jsxs, space: "svg" },
  );
}

/** A key that is typed on one slide makes new objects of all the deck's, and must not draw them all again. */
function isSameView(former: SlideViewProps, next: SlideViewProps): boolean {
  const json = ({ deck, slide, number, runsScripts }: SlideViewProps): string =>
    JSON.stringify([{ ...deck, slides: deck.slides.length }, slide, number, runsScripts]);
  return former.omitted === next.omitted && json(former) === json(next);
}

/** A slide of either kind, filling its box. */
export const SlideView = memo(function SlideView({
  slide,
  deck: { slides, ...deck },
  number = 0,
  runsScripts,
  omitted,
}: SlideViewProps): ReactElement {
  const placed = { slide, deck, number, count: deck.count ?? slides.length };
  return (
    <span className="slide" style={{ background: themeOf(deck.style).colors.background }}>
      {isDesigned(slide) ? (
        <DesignedSlide {...placed} runsScripts={runsScripts} />
      ) : (
        <MarkdownSlide {...placed} omitted={omitted} />
      )}
    </span>
  );
}, isSameView);

/** What is wrong with a Markdown slide. Those of a designed slide are found in the server's browser. */
export const problemsOf = (slide: SlideSource, style: Style): string[] =>
  isDesigned(slide) ? [] : cachedLayout(slide, style).problems;
