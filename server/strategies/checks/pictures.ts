import type { Want } from "../../../schema/wants.ts";
import type { ToolContext } from "../../agents/plugins/tool.ts";
import { after, type Expected, expectedOf, type Greying } from "./expected-picture.ts";
import { differs, GRID, GRID_SIDE, luma, luminance, meanOf, type Sampled, sample } from "./pixels.ts";

/** What a check found wrong. The cause says nothing of the project's content, so it can be shared. */
export interface Fault {
  cause: string;
  remedy: string;
  seen: string;
}

const SOURCE_SIDE = 240;
const FINE_SIDE = 400;
/** Cells on an edge may differ, since tools round its place differently. */
const TOLERANCE = 0.06;

const percent = (part: number, whole: number): string => `${Math.round((100 * part) / whole)}%`;

/** Strokes make brightness jump from pixel to pixel along a row, many times over. */
function strokesIn(result: Sampled, expected: Expected): number {
  let strokes = 0;
  for (let y = 0.5 / FINE_SIDE; y < 1; y += 4 / FINE_SIDE) {
    for (let x = 0.5 / FINE_SIDE; x < 1; x += 2 / FINE_SIDE) {
      const jump = Math.abs(luma(result.at(x, y)) - luma(result.at(x + 2 / FINE_SIDE, y)));
      if (jump > 70 && expected.at(x, y).lettering) strokes++;
    }
  }
  return strokes;
}

async function compare(
  context: ToolContext,
  node: string,
  source: string,
  wants: Want[],
  greyOf: Greying,
): Promise<Fault | undefined> {
  const read = async (id: string): Promise<Expected> => expectedOf(await sample(context, id, SOURCE_SIDE));
  let expected = await read(source);
  for (const want of wants) {
    const other = "other" in want.with && want.with.other ? await read(want.with.other) : undefined;
    expected = after(expected, want, greyOf, other);
  }
  const result = await sample(context, node, GRID_SIDE);
  if (Math.abs(result.width - expected.width) > 1 || Math.abs(result.height - expected.height) > 1) {
    const seen = `It is ${result.width} by ${result.height}, and should be ${Math.round(expected.width)} by ${Math.round(expected.height)}.`;
    return { cause: "the size is wrong", remedy: "Use a step that sets both sides.", seen };
  }
  const cells = GRID.map((places) => {
    const spots = places.map((place) => expected.at(...place));
    const colours = spots.flatMap(({ colour }) => (colour ? [colour] : []));
    const isKnown = colours.length === spots.length;
    const isOff = isKnown && differs(meanOf(colours), meanOf(places.map((place) => result.at(...place))));
    return { isKnown, isOff, isLettered: spots.some(({ lettering }) => lettering) };
  });
  const plain = cells.filter(({ isKnown, isLettered }) => isKnown && !isLettered);
  const off = plain.filter(({ isOff }) => isOff).length;
  if (off > TOLERANCE * plain.length) {
    const seen = `${percent(off, plain.length)} of the picture is not as it should be.`;
    return { cause: "the picture is not the one asked for", remedy: "Try another placement, fit or filter.", seen };
  }
  const lettered = cells.filter(({ isLettered }) => isLettered);
  if (lettered.length === 0) return undefined;
  const isUntouched = lettered.every(({ isKnown, isOff }) => isKnown && !isOff);
  if (isUntouched || strokesIn(await sample(context, node, FINE_SIDE), expected) < 20) {
    const seen = "There is no lettering where it should be.";
    return {
      cause: "the lettering is missing",
      remedy: "Put the words in their band, in a colour that stands out.",
      seen,
    };
  }
}

/** Whether the result is what the wants make of the source. It sees that there is lettering, and not what that says. */
export async function checkPicture(
  context: ToolContext,
  node: string,
  source: string,
  wants: Want[],
): Promise<Fault | undefined> {
  const fault = await compare(context, node, source, wants, luma);
  // Programs make grey in either of two ways, and both are right.
  const hasGrey = wants.some(({ capability }) => capability === "recolour.grey");
  return fault && hasGrey ? compare(context, node, source, wants, luminance) : fault;
}

/** Whether an edit changed what the mask marks in white, and left the rest alone. */
export async function checkPreserved(
  context: ToolContext,
  node: string,
  source: string,
  mask: string,
): Promise<Fault | undefined> {
  const read = (id: string): Promise<Sampled> => sample(context, id, GRID_SIDE);
  const [result, original, marks] = [await read(node), await read(source), await read(mask)];
  const cells = GRID.map((places) => {
    const meanIn = ({ at }: Sampled) => meanOf(places.map((place) => at(...place)));
    return { marked: luma(meanIn(marks)) / 255, isOff: differs(meanIn(result), meanIn(original)) };
  });
  const outside = cells.filter(({ marked }) => marked < 0.02);
  const off = outside.filter(({ isOff }) => isOff).length;
  if (off > (TOLERANCE / 2) * outside.length) {
    const seen = `${percent(off, outside.length)} of what lies outside the mask has changed.`;
    return {
      cause: "the rest of the picture was not preserved",
      remedy: "Ask for the masked object alone to change.",
      seen,
    };
  }
  if (!cells.some(({ marked, isOff }) => marked >= 0.02 && isOff)) {
    const seen = "Nothing inside the mask has changed.";
    return { cause: "the object was not changed", remedy: "Widen the mask, and name the object.", seen };
  }
}
