import type { Blueprint, Check, Slot, StrategyStep } from "../../../schema/strategy.ts";
import { markup, posterBody } from "./operators.ts";

const slot = (name: string) => ({ $slot: name });
const made = (id: string) => ({ $step: id });
const text = (name: string, about: string, more: Partial<Slot> = {}): Slot => ({ name, type: "text", about, ...more });
const image = (name: string, about: string): Slot => ({ name, type: "image", about });

/** Words in which `{name}` stands for that slot. */
const words = ($text: string) => ({
  $text,
  with: Object.fromEntries([...$text.matchAll(/\{(\w+)\}/g)].map(([, name = ""]) => [name, slot(name)])),
});

const judged = (question: string, ...references: object[]): Check => ({
  check: "judged",
  input: { question: words(question), references },
});

const taste = (question: string): Check => ({ check: "taste", input: { question } });

const generate = (id: string, prompt: string, input: object, ...checks: Check[]): StrategyStep => ({
  id,
  tool: "generate_image",
  input: { prompt: words(prompt), ...input },
  checks,
});

const doodleToScene: Blueprint = {
  name: "Doodle to realistic scene",
  description: "Redraw a doodle realistically, then make a scene in the style of that picture.",
  slots: [image("doodle", "The drawing"), text("scene", "What the scene shows")],
  preconditions: [{ slot: "doodle", measure: "width", min: 64 }],
  steps: [
    generate(
      "redraw",
      "Redraw this doodle as a realistic photograph. Keep its subjects, their poses and the composition.",
      { image: slot("doodle") },
      judged("It looks like a photograph, and has the subjects and the composition of the reference.", slot("doodle")),
    ),
    generate("scene", "{scene}\nMatch the light, palette and rendering of the reference.", {
      references: [{ node: made("redraw"), role: "style" }],
    }),
  ],
  checks: [
    judged("It is in the style of the reference, and it shows: {scene}", made("redraw")),
    taste("It is a striking picture."),
  ],
  effects: { makes: "image", capabilities: ["photorealism", "reference-guidance", "style-transfer"] },
};

const PANELS = ["sets the scene", "develops it", "brings the twist", "is the punchline"].map((beat, index) => ({
  beat,
  id: `panel_${index + 1}`,
  line: `line_${index + 1}`,
}));
const PAGE = { width: 1600, height: 1600 };
const BUBBLE =
  "position:absolute;left:28px;top:28px;max-width:640px;padding:16px 28px;background:#fff;border:4px solid #111;border-radius:36px";

const comic: Blueprint = {
  name: "Four-panel comic",
  description: "Draw a comic strip of four panels with the same characters, and letter it with real type.",
  slots: [
    text("story", "What happens"),
    ...PANELS.map(({ line }, index) => text(line, `What is said in panel ${index + 1}`)),
  ],
  preconditions: PANELS.map(({ line }) => ({ slot: line, measure: "length", min: 1, max: 120 })),
  steps: [
    ...PANELS.map(({ id, beat, line }, index) =>
      generate(
        id,
        `Panel ${index + 1} of a four-panel comic, which ${beat}. The story: {story}\nSomeone says "{${line}}", but draw no words or speech bubbles, and keep the top left clear.`,
        { shape: "square", ...(index > 0 && { references: [{ node: made("panel_1"), role: "character" }] }) },
        ...(index > 0 ? [judged("Its characters and its style are those of the reference.", made("panel_1"))] : []),
      ),
    ),
    {
      id: "lettering",
      tool: "render_markup",
      input: {
        ...markup(
          PAGE,
          "flex-wrap:wrap;gap:20px;padding:20px;background:#111;color:#111;font-size:38px;font-weight:700",
          PANELS.map(
            ({ id, line }) =>
              `<div style="display:flex;position:relative;width:770px;height:770px"><img src="{${id}}" style="width:770px;height:770px;object-fit:cover"><div style="${BUBBLE}">{${line}}</div></div>`,
          ).join(""),
          Object.fromEntries([
            ["image", made("panel_1")],
            ...PANELS.flatMap(({ id, line }) => [
              [id, made(id)],
              [line, slot(line)],
            ]),
          ]),
        ),
        pictures: PANELS.map(({ id }) => made(id)),
      },
      checks: [{ check: "size", input: PAGE }],
    },
  ],
  checks: [
    judged("It has four panels, its lettering can be read, and it tells this story: {story}"),
    taste("It is funny."),
  ],
  effects: { makes: "image", capabilities: ["illustration", "text-in-image"] },
};

const COVER = { width: 1024, height: 1536 };

const poster: Blueprint = {
  name: "Poster or book cover",
  description: "Generate artwork, and set an exact title and byline under it.",
  slots: [
    text("subject", "What the artwork shows"),
    text("title", "The title"),
    text("byline", "A smaller line", { default: "" }),
  ],
  preconditions: [
    { slot: "title", measure: "length", min: 1, max: 60 },
    { slot: "byline", measure: "length", max: 80 },
  ],
  steps: [
    generate(
      "artwork",
      "Artwork for a poster, with no words or letters in it: {subject}",
      { shape: "square" },
      judged("It has no lettering, and it shows: {subject}"),
    ),
    {
      id: "lettering",
      tool: "render_markup",
      input: markup(
        COVER,
        "flex-direction:column;font-size:80px",
        posterBody(
          "cover",
          '<div>{title}</div><div style="margin-top:20px;font-size:38px;font-weight:400">{byline}</div>',
        ),
        { image: made("artwork"), title: slot("title"), byline: slot("byline") },
      ),
      checks: [
        {
          check: "picture",
          input: {
            source: made("artwork"),
            wants: [{ capability: "poster.titled", with: { ...COVER, text: slot("title") } }],
          },
        },
      ],
    },
  ],
  checks: [taste("It would stand out on a wall or a shelf.")],
  effects: { makes: "image", capabilities: ["poster", "text-in-image"] },
};

const localEdit = (name: string, description: string, wish: Slot, prompt: string, question: string): Blueprint => ({
  name,
  description: `${description} Code checks that the rest of the picture is preserved.`,
  slots: [image("image", "The picture"), image("mask", "White over the object"), wish],
  preconditions: [],
  steps: [
    generate(
      "edit",
      `${prompt}\nChange nothing outside the mask.`,
      { image: slot("image"), mask: slot("mask") },
      {
        check: "preserved",
        input: { source: slot("image"), mask: slot("mask") },
      },
    ),
  ],
  checks: [judged(question, slot("image"))],
  effects: { makes: "image", capabilities: ["local-edit"] },
});

const fromStill = (
  name: string,
  description: string,
  slots: Slot[],
  step: Pick<StrategyStep, "tool" | "input">,
): Blueprint => ({
  name,
  description: `${description} It can follow any strategy that makes a picture.`,
  slots: [image("still", "The picture to begin from"), ...slots],
  preconditions: [],
  steps: [{ id: "video", ...step, checks: [] }],
  checks: [judged("The frames show the picture that is the reference, and they move.", slot("still"))],
  effects: { makes: "video", capabilities: ["video"] },
});

export const STARTERS: Record<string, Blueprint> = {
  "doodle-to-scene": doodleToScene,
  "four-panel-comic": comic,
  "poster-or-cover": poster,
  "remove-object": localEdit(
    "Remove one object",
    "Erase what a mask covers.",
    text("object", "What to remove"),
    "Remove the masked object, and fill in what lies behind it. The object: {object}",
    "This object of the reference is gone, and no trace of it shows: {object}",
  ),
  "replace-object": localEdit(
    "Replace one object",
    "Put something else where a mask is.",
    text("replacement", "What to put there"),
    "Replace the masked object, in the same light and perspective, with: {replacement}",
    "In place of one object of the reference it shows: {replacement}",
  ),
  "still-to-clip": fromStill(
    "Still to clip",
    "Push in slowly on a picture, without a model.",
    [{ name: "seconds", type: "number", default: 4 }],
    {
      tool: "make_clip",
      input: { take: slot("still"), seconds: slot("seconds") },
    },
  ),
  "still-to-video": fromStill(
    "Animate a still",
    "Have a video model bring a picture to life.",
    [text("motion", "What moves")],
    {
      tool: "generate_video",
      input: { firstFrame: slot("still"), prompt: slot("motion") },
    },
  ),
};
