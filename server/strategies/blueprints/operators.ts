import { slotsOf } from "../../../projections/strategies/template.ts";
import { titleOf } from "../../../schema/capabilities.ts";
import type { Slot, Strategy } from "../../../schema/strategy.ts";
import type { Want } from "../../../schema/wants.ts";
import { seal } from "./identity.ts";

/**
 * The space that the planner searches when there is no model. For each kind of task it lists the calls that the local
 * tools offer for it. The planner is not told which of them does what: it runs one, and the check says.
 */

interface Operator {
  how: string;
  tool: string;
  input: Record<string, unknown>;
}

const slot = (name: string) => ({ $slot: name });
const [image, other, text] = [slot("image"), slot("other"), slot("text")];
const asked = { width: slot("width"), height: slot("height") };
const sizeOf = (across = 1, down = 1) => ({
  width: { $size: image, side: "width", times: across },
  height: { $size: image, side: "height", times: down },
});

const transform = (how: string, settings: object): Operator => ({
  how,
  tool: "transform_image",
  input: { image, ...settings },
});

/** `body` lies in a box of this size, and may mention `{image}`, `{width}`, `{height}` and whatever `parts` names. */
export function markup(size: object, style: string, body: string, parts: Record<string, unknown> = {}) {
  const $text = `<div style="display:flex;position:relative;width:{width}px;height:{height}px;${style}">${body}</div>`;
  return {
    pictures: [parts.image ?? image],
    ...size,
    markup: { $text, html: true, with: { image, ...size, ...parts } },
  };
}

const rendered = (how: string, ...given: Parameters<typeof markup>): Operator => ({
  how,
  tool: "render_markup",
  input: markup(...given),
});

const picture = (style = "", source = "image"): string =>
  `<img src="{${source}}" style="width:100%;height:100%;${style}">`;
const OVER = "position:absolute;left:0;top:0;width:100%;height:100%;display:flex";
const WORDS = "display:flex;align-items:center;justify-content:center;text-align:center;color:#fff;background:#161616";

const whole = { left: 0, top: 0 };
const [half, quarter] = [sizeOf(0.5, 0.5), sizeOf(0.25, 0.25)];

export const posterBody = (fit: string, words: string): string =>
  `<img src="{image}" style="width:100%;height:70%;object-fit:${fit}"><div style="${WORDS};flex-direction:column;height:30%;padding:0 6%;font-weight:700">${words}</div>`;

const OPERATORS: Record<string, Operator[]> = {
  resize: [
    ...["cover", "inside"].map((fit) => transform(`fit ${fit}`, { ...asked, fit })),
    transform("the width alone", { width: asked.width }),
    ...["contain", "fill"].map((fit) =>
      rendered(`object-fit ${fit}`, asked, "background:#fff", picture(`object-fit:${fit}`)),
    ),
  ],
  crop: [
    transform("the first columns", { crop: { ...whole, ...sizeOf(0.5, 1) } }),
    transform("the last columns", { crop: { left: half.width, top: 0, ...sizeOf(0.5, 1) } }),
    transform("the first rows", { crop: { ...whole, ...sizeOf(1, 0.5) } }),
    transform("the last rows", { crop: { left: 0, top: half.height, ...sizeOf(1, 0.5) } }),
    transform("the middle", { crop: { left: quarter.width, top: quarter.height, ...half } }),
  ],
  recolour: [
    transform("grayscale", { grayscale: true }),
    ...["invert", "sepia"].map((filter) =>
      rendered(`the filter ${filter}`, sizeOf(), "", picture(`filter:${filter}(1)`)),
    ),
    ...[0.25, 0.5, 0.75].map((opacity) =>
      rendered(
        `a layer at ${opacity}`,
        sizeOf(),
        "",
        `${picture()}<div style="${OVER};background:{colour};opacity:${opacity}"></div>`,
        {
          colour: slot("colour"),
        },
      ),
    ),
  ],
  caption: ["flex-start", "center", "flex-end"].map((align) =>
    rendered(
      `a band at ${align}`,
      sizeOf(),
      "",
      `${picture()}<div style="${OVER};align-items:${align}"><div style="${WORDS};width:100%;padding:{margin}px;font-size:{type}px">{text}</div></div>`,
      { text, type: sizeOf(1, 0.07).height, margin: sizeOf(1, 0.03).height },
    ),
  ),
  collage: [sizeOf(2, 1), sizeOf(1, 2)].flatMap((sheet, isTall): Operator[] => {
    const input = { images: [image, other], ...sheet };
    const second = isTall ? { x: 0, y: sizeOf().height } : { x: sizeOf().width, y: 0 };
    const places = [{ x: 0, y: 0 }, second].map((corner) => ({ ...corner, ...sizeOf() }));
    const [direction, share] = isTall ? ["column", "height"] : ["row", "width"];
    const halves = ["image", "other"].map((source) => picture(`${share}:50%;object-fit:cover`, source)).join("");
    const flex = markup(sheet, `flex-direction:${direction}`, halves, { other });
    return [
      { how: `places in a ${direction}`, tool: "compose_images", input: { ...input, places } },
      { how: `a flex ${direction}`, tool: "render_markup", input: { ...flex, pictures: [image, other] } },
    ];
  }),
  poster: ["column", "column-reverse"].flatMap((direction) =>
    ["cover", "fill"].map((fit) =>
      rendered(
        `a ${direction} with object-fit ${fit}`,
        asked,
        `flex-direction:${direction};font-size:32px`,
        posterBody(fit, "{text}"),
        { text },
      ),
    ),
  ),
};

const SLOTS: Record<string, Slot["type"]> = {
  width: "number",
  height: "number",
  text: "text",
  colour: "color",
  other: "image",
};

const known = new Map<string, Strategy[]>();

/** The operators whose inputs match the want's terms, each as a one-step strategy that is checked against the want. */
export function operatorsFor({ capability, with: terms }: Want): Strategy[] {
  const names = Object.keys(terms).sort();
  const slots = [
    { name: "image", type: "image" as const },
    ...names.map((name) => ({ name, type: SLOTS[name] ?? "json" })),
  ];
  const wants = [{ capability, with: Object.fromEntries(names.map((name) => [name, slot(name)])) }];
  const fitting = (OPERATORS[capability.replace(/\..*/, "")] ?? []).filter(
    ({ input }) => slotsOf(input).includes("colour") === names.includes("colour"),
  );
  const operators =
    known.get(capability) ??
    fitting.map(({ how, tool, input }) =>
      seal({
        name: titleOf(capability),
        description: `Calls ${tool} with ${how}.`,
        slots,
        preconditions: [],
        steps: [{ id: "step", tool, input, checks: [{ check: "picture", input: { source: image, wants } }] }],
        checks: [],
        effects: { makes: "image", capabilities: [capability] },
      }),
    );
  known.set(capability, operators);
  return operators;
}
