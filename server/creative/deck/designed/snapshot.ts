import type { Box } from "../../../../projections/values/geometry.ts";

/** Reads a page's boxes and computed styles into plain data. `takeSnapshot` runs in the page, so it uses nothing outside itself. */

export const PROPERTIES = [
  "display",
  "position",
  "float",
  "z-index",
  "visibility",
  "opacity",
  "overflow-x",
  "transform-origin",
  "clip-path",
  "filter",
  "backdrop-filter",
  "mask-image",
  "mix-blend-mode",
  "border-image-source",
  "box-shadow",
  "background-color",
  "background-image",
  "background-size",
  "background-position",
  "background-repeat",
  "background-clip",
  "border-top",
  "border-right",
  "border-bottom",
  "border-left",
  "border-top-left-radius",
  "border-top-right-radius",
  "border-bottom-right-radius",
  "border-bottom-left-radius",
  "outline",
  "outline-offset",
  "padding-top",
  "padding-right",
  "padding-bottom",
  "padding-left",
  "margin-left",
  "margin-right",
  "object-fit",
  "object-position",
  "-webkit-text-fill-color",
  "-webkit-text-stroke-width",
  "font-size",
  "font-weight",
  "font-style",
  "font-variant-caps",
  "line-height",
  "letter-spacing",
  "text-align",
  "text-transform",
  "text-shadow",
  "text-decoration-line",
  "text-wrap-style",
  "white-space-collapse",
  "vertical-align",
  "direction",
  "writing-mode",
  "list-style-type",
  "column-count",
  "color",
] as const;
export const SVG_PROPERTIES = [
  "fill",
  "fill-opacity",
  "stroke",
  "stroke-opacity",
  "stroke-width",
  "stroke-dasharray",
  "stroke-dashoffset",
  "stroke-linecap",
  "vector-effect",
  "text-anchor",
  "baseline-shift",
  "d",
  "rx",
  "ry",
  "stop-color",
  "stop-opacity",
] as const;

/** Every colour in a value is `#rrggbbaa`. Only SVG elements have the SVG properties. */
export type ComputedStyle = Record<(typeof PROPERTIES | typeof SVG_PROPERTIES)[number], string>;

/** The six numbers of a 2D transform, as SVG orders them. */
export type Matrix = [number, number, number, number, number, number];

export interface TextSnapshot {
  text: string;
  rects: Box[];
}

/** Boxes are in pixels, as they would be with no CSS transform. Those inside an SVG are in the element's own units. */
export interface ElementSnapshot {
  id: number;
  tag: string;
  attributes: Record<string, string | undefined>;
  style: ComputedStyle;
  box: Box;
  /** One for each line of an inline element. */
  rects: Box[];
  /** The element's own CSS transform. Inside an SVG, the whole transform from its units to pixels. */
  matrix?: Matrix;
  isInSvg: boolean;
  is3d: boolean;
  /** The first of its font families that the browser has, with its metrics in pixels. */
  font: { name: string; wanted: string; ascent: number; descent: number };
  marker?: { color: string; content: string };
  /** The size of an `img`'s picture. */
  natural?: { width: number; height: number };
  children: (ElementSnapshot | TextSnapshot)[];
}

export interface PageSnapshot {
  root: ElementSnapshot;
  missingGlyphs: string[];
}

/** Returns a `PageSnapshot` as JSON, which crosses to the server much faster than objects do. */
export function takeSnapshot([properties, svgProperties]: readonly (readonly string[])[]): string {
  const MOST_ELEMENTS = 10_000;
  const elements = [
    document.documentElement,
    document.body,
    ...document.body.querySelectorAll("*:not(svg[data-math] *, svg[data-chart] *)"),
  ];
  if (elements.length > MOST_ELEMENTS)
    throw new Error(`A slide has at most ${MOST_ELEMENTS} elements, and this has ${elements.length}.`);
  const canvas = new OffscreenCanvas(40, 40).getContext("2d", {
    willReadFrequently: true,
  }) as OffscreenCanvasRenderingContext2D;
  const cached = <Value>(compute: (key: string) => Value): ((key: string) => Value) => {
    const known = new Map<string, Value>();
    return (key) => known.get(key) ?? (known.set(key, compute(key)).get(key) as Value);
  };
  const hex = cached((color) => {
    canvas.fillStyle = `color(from ${color} srgb r g b / alpha)`;
    const [red = 0, green = 0, blue = 0, alpha = 1] = (`${canvas.fillStyle}`.match(/-?[\d.]+(?:e-?\d+)?/g) ?? []).map(
      Number,
    );
    const byte = (share: number): string =>
      Math.round(Math.min(1, Math.max(0, share)) * 255)
        .toString(16)
        .padStart(2, "0");
    return `#${[red, green, blue, alpha].map(byte).join("")}`;
  });
  const withHex = cached((value) => value.replace(/\b(?:rgba?|color|(?:ok)?l(?:ab|ch))\([^()]*\)/g, hex));
  const measure = (font: string, text: string): TextMetrics => {
    canvas.font = font;
    return canvas.measureText(text);
  };
  const isInstalled = cached((family) =>
    ["monospace", "serif"].some(
      (other) => measure(`40px ${family}, ${other}`, "mWi1中").width !== measure(`40px ${other}`, "mWi1中").width,
    ),
  );
  const fontOf = cached((key) => {
    const [size, rendering, list = ""] = key.split("|");
    // This setting changes how a font's ascent is rounded, and so moves its baseline by a pixel.
    canvas.textRendering = rendering === "geometricprecision" ? "geometricPrecision" : "auto";
    const families = list.split(/,\s*/);
    const { fontBoundingBoxAscent: ascent, fontBoundingBoxDescent: descent } = measure(`${size} ${list}`, "x");
    const [name = "", wanted = ""] = [families.find(isInstalled) ?? "serif", families[0]].map((family) =>
      family?.replaceAll('"', ""),
    );
    return { name, wanted, ascent, descent };
  });

  const isInSvg = (element: Element): element is SVGElement =>
    element instanceof SVGElement && element.ownerSVGElement !== null;
  const transforms = new Map<Element, DOMMatrix>();
  for (const element of elements) {
    const { transform, rotate, scale, translate, display } = getComputedStyle(element);
    if (isInSvg(element) || [transform, rotate, scale, translate].every((value) => value === "none")) continue;
    if (display === "inline" && !element.matches("img, svg, canvas, video")) continue;
    // Translating only moves the boxes, so that property stays in force and needs no matrix.
    const turn = rotate === "none" ? "" : rotate.includes(" ") ? "rotateX(45deg)" : `rotate(${rotate})`;
    const stretch = scale === "none" ? "" : `scale(${scale.split(" ").slice(0, 2)})`;
    transforms.set(element, new DOMMatrix(`${turn} ${stretch} ${transform === "none" ? "scale(1)" : transform}`));
  }
  const flattened = [...transforms.keys()].map((element) => {
    const { style } = element as HTMLElement;
    const written = style.cssText;
    style.cssText += ";transform:scale(1)!important;rotate:none!important;scale:none!important";
    return () => Object.assign(style, { cssText: written });
  });

  const boxOf = ({ x, y, width, height }: DOMRect): Box => ({ x, y, width, height });
  const numbers = ({ a, b, c, d, e, f }: DOMMatrix): Matrix => [a, b, c, d, e, f];
  const characters = new Map<string, string>();
  const range = document.createRange();
  let count = 0;
  const read = (element: Element): ElementSnapshot => {
    const computed = getComputedStyle(element);
    const inSvg = isInSvg(element);
    const names = [...(properties ?? []), ...((element instanceof SVGElement && svgProperties) || [])];
    const graphic = inSvg && element instanceof SVGGraphicsElement ? element : undefined;
    const matrix = graphic?.getScreenCTM() ?? transforms.get(element);
    const marker = computed.display === "list-item" ? getComputedStyle(element, "::marker") : undefined;
    const id = count++;
    element.setAttribute("data-measured", `${id}`);
    const children = element.matches("svg[data-math], svg[data-chart]") ? [] : [...element.childNodes];
    const attributes = Object.fromEntries(Array.from(element.attributes, ({ name, value }) => [name, value]));
    if (element instanceof HTMLImageElement) attributes.src = element.currentSrc;
    for (const name of attributes["data-paints"]?.split(" ") ?? [])
      attributes[`--${name}`] = hex(computed.getPropertyValue(`--${name}`));
    return {
      id,
      tag: element.localName,
      attributes,
      style: Object.fromEntries(names.map((name) => [name, withHex(computed.getPropertyValue(name))])) as ComputedStyle,
      box: boxOf(graphic ? graphic.getBBox() : element.getBoundingClientRect()),
      rects: computed.display === "inline" && !inSvg ? Array.from(element.getClientRects(), boxOf) : [],
      matrix: matrix && numbers(matrix),
      isInSvg: inSvg,
      is3d: transforms.get(element)?.is2D === false,
      font: fontOf(`${computed.fontSize}|${computed.textRendering}|${computed.fontFamily}`),
      marker: marker && { color: hex(marker.color), content: marker.content },
      natural:
        element instanceof HTMLImageElement
          ? { width: element.naturalWidth, height: element.naturalHeight }
          : undefined,
      children: children.flatMap((child): ElementSnapshot["children"] => {
        if (child instanceof Element) return getComputedStyle(child).display === "none" ? [] : [read(child)];
        if (!(child instanceof Text)) return [];
        range.selectNode(child);
        for (const character of child.data.match(/[^\p{ASCII}\p{Z}\p{Cf}\p{M}]/gu) ?? [])
          characters.set(character, computed.fontFamily);
        return [{ text: child.data, rects: Array.from(range.getClientRects(), boxOf) }];
      }),
    };
  };
  const root = read(document.documentElement);
  // The page is measured while it is transparent.
  root.style.opacity = "1";
  for (const restore of flattened) restore();

  // A character that no font has is drawn exactly as an unassigned one is.
  const drawing = (character: string): string => {
    canvas.clearRect(0, 0, 40, 40);
    canvas.fillStyle = "black";
    canvas.fillText(character, 4, 30);
    return canvas.getImageData(0, 0, 40, 40).data.join();
  };
  const missingGlyphs = [...characters].flatMap(([character, family]) => {
    const isSameWidth = measure(`28px ${family}`, character).width === canvas.measureText("\u{10ffff}").width;
    return isSameWidth && drawing(character) === drawing("\u{10ffff}") ? character : [];
  });
  return JSON.stringify({ root, missingGlyphs } satisfies PageSnapshot);
}
