import { LOCAL } from "../../../schema/capabilities.ts";
import { Want } from "../../../schema/wants.ts";
import type { SeededRandom } from "./seeded-random.ts";

/** A task takes at most one capability from each of these, in this order, so that lettering comes last. */
const STAGES = [/^crop/, /^collage/, /^resize/, /^recolour/, /^(?:caption|poster)/];

/** Every list of one to three local capabilities that a task can have. */
export const COMBINATIONS: string[][] = STAGES.reduce<string[][]>(
  (lists, stage) => {
    const options = Object.keys(LOCAL).filter((capability) => stage.test(capability));
    return lists.flatMap((list) => [list, ...options.map((capability) => [...list, capability])]);
  },
  [[]],
).filter(({ length }) => length >= 1 && length <= 3);

const WORDS = [
  "Open late",
  "Harbour lights",
  "Spring fair",
  "Night market",
  "Field notes",
  "春日市集",
  "Salt & smoke",
] as const;

export function sampleWant(capability: string, { below, pick }: SeededRandom): Want {
  const size = () => ({ width: 20 * (14 + below(14)), height: 20 * (14 + below(14)) });
  const terms: [RegExp, () => object][] = [
    [/^resize/, size],
    [/tint$/, () => ({ colour: pick(["#c04020", "#2050c0", "#20a060", "#e0b020"]) })],
    [/^caption/, () => ({ text: pick(WORDS) })],
    [/^poster/, () => ({ ...size(), text: pick(WORDS) })],
  ];
  return Want.parse({ capability, with: terms.find(([pattern]) => pattern.test(capability))?.[1]() ?? {} });
}

function phraseOf(want: Want): string {
  const mode = want.capability.replace(/.*\./, "");
  switch (want.capability) {
    case "resize.fill":
      return `resize it to fill ${want.with.width} by ${want.with.height} pixels, centred and undistorted`;
    case "resize.whole":
      return `resize it to ${want.with.width} by ${want.with.height} pixels, whole and centred, with margins as needed`;
    case "resize.stretch":
      return `stretch it to ${want.with.width} by ${want.with.height} pixels`;
    case "recolour.grey":
      return "turn it grey";
    case "recolour.negative":
      return "turn it into its negative";
    case "recolour.tint":
      return `tint it halfway to ${want.with.colour}`;
    case "caption.top":
    case "caption.bottom":
      return `add the caption "${want.with.text}" along its ${mode} edge`;
    case "collage.row":
    case "collage.column":
      return `make a collage in one ${mode}, with the second picture filling a space of the same size after it`;
    case "poster.titled":
      return `make a poster of ${want.with.width} by ${want.with.height} pixels, with the picture filling the upper 70% and the title "${want.with.text}" under it`;
    default:
      return `crop it to its ${mode} half`;
  }
}

/** The wants in words, as a person or a model would be asked. */
export const requestFor = (wants: Want[]): string => `Take the picture and ${wants.map(phraseOf).join(". Then ")}.`;

export const picturesFor = (wants: Want[]): number =>
  1 + wants.filter(({ capability }) => capability.startsWith("collage")).length;

/** Gives each collage that names no second picture the next of these. */
export function withOthers(wants: Want[], others: string[]): Want[] {
  const spare = [...others];
  return wants.map((want) =>
    want.capability === "collage.row" || want.capability === "collage.column"
      ? { ...want, with: { other: want.with.other ?? spare.shift() } }
      : want,
  );
}
