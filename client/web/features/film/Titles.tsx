import { type ReactElement, useEffect, useMemo } from "react";
import { brandOf } from "../../../../projections/canvas/brand.ts";
import { chosenFor, pictureOf } from "../../../../projections/canvas/parts.ts";
import { themeOf } from "../../../../projections/render/design/theme.ts";
import { overlayHtml } from "../../../../projections/render/film/overlay.ts";
import { OVERLAY_FADE_SECONDS } from "../../../../projections/render/film/timeline.ts";
import { useWorkspace } from "../../state/context.ts";
import { assetUrl } from "../../ui/urls.ts";
import { showFonts } from "../styles/fonts.ts";
import type { StudioFilm } from "./use-open-film.ts";

/** The titles and overlaid pictures at one time, from the HTML that the render draws them from. */
export function Titles({ film, time }: { film: StudioFilm; time: number }): ReactElement {
  const { project } = useWorkspace();
  const { frame, overlays } = film.timeline;
  const { theme, drawn } = useMemo(() => {
    const { canvas, cut, timeline } = film;
    const brand = brandOf(canvas, cut)?.brand;
    const theme = themeOf({ brand });
    const drawn = timeline.overlays.map((overlay) => {
      if (!overlay.picture) return { __html: overlayHtml(overlay, timeline.frame, theme) };
      const named = canvas.nodes.get(overlay.picture);
      const picture = named ? pictureOf(canvas, chosenFor(canvas, named)) : overlay.picture === "logo" && brand?.logo;
      const address = picture && assetUrl(project.id, picture.hash);
      return { __html: address ? overlayHtml(overlay, timeline.frame, theme, { ...picture, address }) : "" };
    });
    return { theme, drawn };
  }, [film, project]);
  useEffect(() => showFonts(project.id, theme), [project, theme]);
  return (
    <div className="film-titles" style={{ ...frame, "--frame-width": `${frame.width}px` }}>
      {overlays.map(({ from, to }, index) => {
        if (time < from || time >= to) return undefined;
        const opacity = Math.min(1, Math.min(time - from, to - time) / OVERLAY_FADE_SECONDS);
        // biome-ignore lint/security/noDangerouslySetInnerHtml lint/suspicious/noArrayIndexKey: it is serialized from a tree, which escapes the text; overlays have no ids
        return <div key={index} style={{ opacity }} dangerouslySetInnerHTML={drawn[index]} />;
      })}
    </div>
  );
}
