import "./deck.css";
import { toJsxRuntime } from "hast-util-to-jsx-runtime";
import { memo, type ReactElement } from "react";
import { Fragment, jsx, jsxs } from "react/jsx-runtime";
import { readSlide, type SlideSource } from "../../../../projections/render/deck/deck.ts";
import { type LaidSlide, laySlide, visibleShapes } from "../../../../projections/render/deck/layout.ts";
import { SLIDE } from "../../../../projections/render/deck/masters.ts";
import { svgOf } from "../../../../projections/render/design/svg.ts";
import { themeOf } from "../../../../projections/render/design/theme.ts";
import type { Style } from "../../../../schema/theme.ts";
import { useWorkspace } from "../../state/context.ts";
import { assetUrl } from "../../ui/urls.ts";

const MAX_CACHED_LAYOUTS = 600;
/** No slide can show more, and laying out a whole book would freeze the tab. */
const LONGEST_TEXT = 20_000;
const layouts = new Map<string, LaidSlide>();

/** A slide shows on its card, on its deck's and in the studio, and is laid out once for them all. */
export function cachedLayout(slide: SlideSource, style: Style): LaidSlide {
  const key = JSON.stringify([slide, style]);
  if (layouts.size > MAX_CACHED_LAYOUTS) layouts.clear();
  const known =
    layouts.get(key) ?? laySlide(readSlide({ ...slide, text: slide.text.slice(0, LONGEST_TEXT) }), themeOf(style));
  layouts.set(key, known);
  return known;
}

interface SlideViewProps {
  slide: SlideSource;
  style: Style;
  deck?: string;
  /** From 1. Without it there is no footer. */
  number?: number;
}

export const SlideView = memo(function SlideView({
  slide,
  style,
  deck = "",
  number = 0,
}: SlideViewProps): ReactElement {
  const { project } = useWorkspace();
  const theme = themeOf(style);
  const pen = { theme, addressOf: ({ hash }: { hash: string }) => assetUrl(project.id, hash, 1280) };
  const tree = svgOf(visibleShapes(cachedLayout(slide, style), deck, number, theme), SLIDE, pen);
  return (
    <span className="slide" style={{ background: theme.colors.background }}>
      {toJsxRuntime(tree, { Fragment, jsx, jsxs, space: "svg" })}
    </span>
  );
});
