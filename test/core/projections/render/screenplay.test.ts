import { expect, test } from "vitest";
import { readScreenplay } from "../../../../projections/render/film/screenplay.ts";

const CAST = "## Characters\n### Bob\nA robot\n### Al\nA cat\n";

test.each([
  ["acts", "## Act\n### One\nHi\n### Two\nBye", ["One: Hi", "Two: Bye"]],
  ["a heading for each character", `${CAST}## One\nHi`, ["One: Hi"]],
  ["a sheet before scene lines", `${CAST}\nEXT. DESERT\nSand.`, ["EXT. DESERT: "]],
  ["a sheet after paragraphs", `Hi\n\nBye\n${CAST}`, ["Shot 1: Hi", "Shot 2: Bye"]],
  ["comments and line breaks", "<!-- draft -->\n\nHi<br>there <!-- hush -->", ["Shot 1: Hi\nthere"]],
  ["a table", "## One\n| Bob | Hi |\n|-|-|\n| Al | Bye |", ["One: Bob Hi\nAl Bye"]],
])("a script with %s has the shots and the words that it says", (_name, text, shots) => {
  expect(readScreenplay(text).shots.map(({ title, words }) => `${title}: ${words}`)).toEqual(shots);
});

test("a sheet keeps its subheadings", () => {
  expect(readScreenplay(`${CAST}## One\nHi`).sheets).toEqual([
    { title: "Characters", text: "### Bob\n\nA robot\n\n### Al\n\nA cat" },
  ]);
});

test("a decade is not a shot's length", () => {
  expect(readScreenplay("## The boom (1980s) (4s)").shots).toMatchObject([{ title: "The boom (1980s)", seconds: 4 }]);
});

const FOUNTAIN = `Title: **Low** Water
Author: Anon

FADE IN:

# Act One
= Ida misses the ferry.

EXT. QUAY - DAWN #1#

Fog. IDA runs. [[fog machine?]]

IDA (O.S.)
(panting)
Wait for *me* & my 2 < 3 bags! [[too much?
ask again]]

SFX: a horn

OLD PETER
Too late.

/*
INT. SHED - NIGHT

CUT
Never said.
*/

DISSOLVE TO:

int. cabin - day

> THREE DAYS LATER <

IDA (CONT'D)
I swam.

.THE ROOF

!BANG
A gull lands.

FADE OUT.
`;

test.each([
  ["as written", FOUNTAIN],
  ["from Windows", `\uFEFF${FOUNTAIN.replaceAll("\n", "\r\n")}`],
  ["with spaces after each line", FOUNTAIN.replaceAll("\n", " \n")],
])(
  "Fountain %s gives a shot for each turn, and leaves out notes, synopses, sections and the boneyard",
  (_name, text) => {
    const read = readScreenplay(text);
    expect(read).toMatchObject({ title: "Low Water", fadesOut: true, warnings: [] });
    expect(read.shots).toMatchObject([
      {
        title: "EXT. QUAY - DAWN · 1",
        visual: "Fog. IDA runs.",
        words: "Wait for me & my 2 < 3 bags!",
        speaker: "IDA",
        manner: "panting",
        voice: "female-1",
        transition: { kind: "fade" },
      },
      {
        words: "Too late.",
        speaker: "OLD PETER",
        voice: "male-1",
        sounds: ["a horn"],
        continues: true,
        motion: "pull",
      },
      {
        title: "int. cabin - day",
        words: "I swam.",
        voice: "female-1",
        transition: { kind: "dissolve" },
        overlays: [{ text: "THREE DAYS LATER" }],
      },
      { title: "THE ROOF", words: "", visual: "BANG\nA gull lands." },
    ]);
    expect(JSON.stringify(read)).not.toMatch(/Act One|misses|machine|ask again|SHED|Never|Anon/);
  },
);

test("labelled lines become a shot's fields, and only what is spoken stays in its words", () => {
  const { shots, music, warnings } = readScreenplay(`## Cast
- Kim: a tired nurse, she never sits
- **Noa** (voice: bm_george)

## Ward (6s)
Transition: fade in
Camera: slow pan to the right
Music: night piano
Super: St Olaf's, 3:00
**Kim (whispering):** "Is he awake?"
[SFX: monitor beeps]
(Noa looks up.)
Noa: Since 2:30, and
he wants tea.
Transition: wipe, 0.5s

## Dawn
NARRATOR (V.O.): Morning came.
Remember: it always does.`);
  expect({ music, warnings }).toEqual({ music: ["night piano"], warnings: [] });
  expect(shots).toMatchObject([
    {
      words: "Is he awake?",
      speaker: "Kim",
      manner: "whispering",
      voice: "female-1",
      motion: "pan-right",
      transition: { kind: "fade" },
      overlays: [{ text: "St Olaf's, 3:00", style: "lower-third" }],
    },
    { words: "Since 2:30, and\nhe wants tea.", voice: "bm_george", sounds: ["monitor beeps"], visual: "Noa looks up." },
    {
      words: "Morning came.\nRemember: it always does.",
      speaker: undefined,
      transition: { kind: "wipe-left", seconds: 0.5 },
    },
  ]);
  expect(shots[0].seconds + shots[1].seconds).toBeCloseTo(6);
});

test.each([
  ["Breaking: we won.", ["Breaking: we won."]],
  ["The rule is this: never run.", ["The rule is this: never run."]],
  ["Step 1: boil.\nStep 2: stir.", ["Step 1: boil.\nStep 2: stir."]],
  ["BO: Hi.", ["BO|Hi."]],
  ["BO\n(softly)\nHi.", ["BO|Hi."]],
  ["Bo: Hi.\nAl: Bye.", ["Bo|Hi.", "Al|Bye."]],
  ["小明：你好。\n小红：再见。", ["小明|你好。", "小红|再见。"]],
  ["INT. HALL - DAY\nHello.", ["Hello."]],
])("%j has a speaker only where one is meant", (lines, expected) => {
  const { shots } = readScreenplay(`## One\n${lines}`);
  expect(shots.map(({ speaker, words }) => (speaker ? `${speaker}|${words}` : words))).toEqual(expected);
});

test("what a film cannot keep is named", () => {
  const { warnings } = readScreenplay(
    "For Ida.\n\n## One\nTransition: page curl\n![](a.png)\n![](b.png)\nNote: check this",
  );
  expect(warnings.map(({ detail }) => detail.match(/For Ida|page curl|b\.png|check this/)?.[0])).toEqual([
    "For Ida",
    "page curl",
    "b.png",
    "check this",
  ]);
});

test.each([
  ["![](a.png)\nAL: One.\n![](b.png)\nBO: Two.\nAL: Three.", ["a.png", "b.png", "b.png"]],
  ["AL: One.\nBO: Two.\n![](a.png)", ["a.png", "a.png"]],
])("each turn of %j has its picture", (lines, stills) => {
  expect(readScreenplay(`## One\n${lines}`).shots.map(({ still }) => still)).toEqual(stills);
});
