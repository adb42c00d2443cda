import { seededRandom } from "../../server/strategies/blueprints/seeded-random.ts";
import { COMBINATIONS, picturesFor, requestFor, sampleWant } from "../../server/strategies/blueprints/wants.ts";

/** How `server/strategies/suite/suite.json` was drawn: every capability alone, 25 pairs and 25 triples. */
export function drawSuite(seed = "suite") {
  const random = seededRandom(seed);
  const ofLength = (length) => COMBINATIONS.filter((each) => each.length === length);
  const combinations = [...ofLength(1), ...[2, 3].flatMap((length) => random.shuffled(ofLength(length)).slice(0, 25))];
  return Object.fromEntries(
    combinations.map((capabilities, index) => {
      const id = `local-${String(index + 1).padStart(2, "0")}`;
      const wants = capabilities.map((capability) => sampleWant(capability, random));
      const cards = Array.from({ length: picturesFor(wants) }, (_, card) => `${id}.${card + 1}`);
      const category = ["simple", "pair", "triple"][wants.length - 1];
      return [id, { instruction: requestFor(wants), modality: "i2i", category, wants, cards }];
    }),
  );
}
