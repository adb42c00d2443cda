import type { Canvas } from "../../../projections/canvas/canvas.ts";
import { nodesInOrder } from "../../../projections/canvas/graph.ts";
import { assetOf } from "../../../projections/canvas/parts.ts";
import { madeBy } from "../../../projections/canvas/rebuild.ts";
import type { Node } from "../../../schema/node.ts";

/** Without a file's extension, numbers and the endings of English verbs, so that "door-slam-02.wav" meets "A door slams". */
const stemsOf = (text: string): string[] =>
  (
    text
      .toLowerCase()
      .replace(/\.\w{3,4}$/, "")
      .match(/\p{L}+/gu) ?? []
  ).map((word) => word.replace(/(?<=...)(?:ing|ed|e?s|e)$/, "").replace(/(.)\1$/, "$1"));

/** The audio that a script's words mean: the one that they name, or else the fullest name whose every word they use. */
export function soundNamed(canvas: Canvas, words: string): Node | undefined {
  const wanted = stemsOf(words);
  const fit = (name = ""): number => {
    if (name.toLowerCase() === words.toLowerCase()) return Infinity;
    const stems = stemsOf(name);
    return stems.every((stem) => wanted.includes(stem)) ? stems.length : 0;
  };
  const ranked = nodesInOrder(canvas)
    .filter((node) => node.kind === "audio" && node.choice !== "rejected" && assetOf(canvas, node))
    .map((node) => {
      // A voice's file has a stock name.
      const file = madeBy(node) ? undefined : assetOf(canvas, node)?.name;
      return { node, score: node.id === words ? Infinity : Math.max(fit(node.title), fit(file)) };
    })
    .filter(({ score }) => score > 0);
  return ranked.findLast(({ score }) => ranked.every((other) => other.score <= score))?.node;
}
