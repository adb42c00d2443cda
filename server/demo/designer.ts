import { activeRuns } from "../../projections/canvas/runs.ts";
import { DESIGNER, PRACTISED, START, WRITER } from "../../schema/demo.ts";
import { defineScript } from "../agents/plugins/script.ts";
import { deleteNodes } from "../agents/tools/canvas/change.ts";
import { readNodes } from "../agents/tools/canvas/read.ts";
import { ask } from "../agents/tools/run/plan-and-ask.ts";
import { reply } from "../agents/tools/run/reply.ts";
import { practice } from "../strategies/practice/practice.ts";
import { PracticeTerms } from "../strategies/practice/terms.ts";
import { Pace, paced } from "./pace.ts";

/** This seed samples words that suit the pictures, and a search that goes wrong once. What is learned is not shared. */
const TERMS = PracticeTerms.parse({ rounds: 4, attempts: 10, seed: 155, capabilities: PRACTISED, share: false });

/** The agent that opens the demo with a call that its grant forbids, and closes it by practising. */
export const designer = defineScript({
  id: DESIGNER,
  name: "Designer (scripted)",
  description: "Clear away a picture, then practise making banners.",
  unlisted: true,
  input: Pace,
  async run(unpaced, { beat }) {
    const context = paced(unpaced, beat);
    await unpaced.call(ask, { question: "Shall we begin the demo?", options: [{ label: START }] });
    const nodes = context.run.nodes.slice(-1);
    await context.attempt(readNodes, { nodes });
    const { summary } = await context.attempt(deleteNodes, { nodes });
    await context.pause(2 * beat);
    await unpaced.call(reply, { text: `I tried to delete a picture, and was told: “${summary}”` });
    await context.until((canvas) => !activeRuns(canvas).some(({ driver }) => driver === WRITER));
    return practice.run(context, TERMS);
  },
});
