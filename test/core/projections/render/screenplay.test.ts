import { expect, test } from "vitest";
import { readScreenplay } from "../../../../projections/render/film/screenplay.ts";

const CAST = "## Characters\n### Bob\nA robot\n### Al\nA cat\n";

test.each([
  ["acts", "## Act\n### One\nHi\n### Two\nBye", ["One: Hi", "Two: Bye"]],
  ["a heading for each character", `${CAST}## One\nHi`, ["One: Hi"]],
  ["a sheet before scene lines", `${CAST}\nEXT. DESERT\nSand.`, ["EXT. DESERT: Sand."]],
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
