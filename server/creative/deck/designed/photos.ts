import type { Photo, Picture, Shape } from "../../../../projections/render/design/shapes.ts";
import type { Box, Point } from "../../../../projections/values/geometry.ts";
import { contentBox, lengthOf, radiiOf, readShadows, split } from "./css.ts";
import { boundsUnder, intersection, isSimilarity, scaleOf } from "./geometry.ts";
import { capture, type ElementScope, outlineOf } from "./scene.ts";
import type { ElementSnapshot } from "./snapshot.ts";

/** Where the whole of a picture lies, given an `object-fit` or a `background-size`, and a position. */
export function fitted({ width, height }: Picture, box: Box, fit: string, position: string): Box {
  const [across, down] = [box.width / width, box.height / height];
  const scales: Record<string, number> = {
    cover: Math.max(across, down),
    contain: Math.min(across, down),
    "scale-down": Math.min(1, across, down),
  };
  const [wide = 0, high = 0] = split(fit === "fill" ? "100% 100%" : fit, " ").map((length, index) =>
    lengthOf(length, index ? box.height : box.width),
  );
  const scale = scales[fit] ?? (wide / width || high / height || 1);
  const size = { width: wide || width * scale, height: high || height * scale };
  const [left, top] = split(position, " ");
  return {
    ...size,
    x: box.x + lengthOf(left, box.width - size.width),
    y: box.y + lengthOf(top, box.height - size.height),
  };
}

/** The part of a picture that shows in its frame. The whole picture stays in the file, so the crop can be changed. */
export function croppedPhoto(
  picture: Picture,
  whole: Box,
  frame: Box,
  radii: Point[],
  scope: ElementScope,
  alt = "",
): Photo[] {
  const shown = intersection(whole, frame);
  const outline = outlineOf(shown, radii, scope);
  if (!outline) return [];
  const [all, part] = outline.rotation ? [whole, shown] : [boundsUnder(whole, scope.matrix), outline];
  const [left, top] = [(part.x - all.x) / all.width, (part.y - all.y) / all.height];
  const crop = { left, top, right: 1 - left - part.width / all.width, bottom: 1 - top - part.height / all.height };
  return [{ kind: "photo", ...outline, picture, alt, crop, opacity: scope.opacity, link: scope.link }];
}

/** Nothing, if the background is tiled or is not one of the slide's pictures. */
export function backgroundPhoto(
  address: string,
  layer: Record<"size" | "position" | "repeat", string>,
  box: Box,
  radii: Point[],
  scope: ElementScope,
): Photo[] | undefined {
  if (address === "data:,") return [];
  const picture = scope.scene.pictures.get(address);
  if (!picture) return undefined;
  const whole = fitted(picture, box, layer.size, layer.position);
  const shown = intersection(whole, box);
  const isTiled = layer.repeat !== "no-repeat" && (shown.width < box.width - 1 || shown.height < box.height - 1);
  return isTiled ? undefined : croppedPhoto(picture, whole, box, radii, scope);
}

export function imageShapes(element: ElementSnapshot, scope: ElementScope): Shape[] {
  const { attributes, style, natural } = element;
  if (!natural?.width || style.visibility !== "visible") return [];
  const picture = scope.scene.pictures.get(attributes.src ?? "");
  if (!picture) return capture(element, scope, "file for a picture that is written into the HTML", true);
  if (!isSimilarity(scope.matrix)) return capture(element, scope, "skewed picture", true);
  const frame = contentBox(element);
  const whole = fitted(picture, frame, style["object-fit"], style["object-position"]);
  const [shadow] = readShadows(style["box-shadow"], scaleOf(scope.matrix), scope.opacity);
  return croppedPhoto(picture, whole, frame, radiiOf(style, frame), scope, attributes.alt).map((photo) => ({
    ...photo,
    shadow,
  }));
}
