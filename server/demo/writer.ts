import { activeRuns } from "../../projections/canvas/runs.ts";
import { DESIGNER, WRITER } from "../../schema/demo.ts";
import { defineScript, type ScriptContext } from "../agents/plugins/script.ts";
import { createNodes } from "../agents/tools/canvas/create.ts";
import { readNodes } from "../agents/tools/canvas/read.ts";
import { repair } from "../creative/review/repair.ts";
import { verify } from "../creative/review/verify.ts";
import { Pace, paced } from "./pace.ts";

export const MOST_WORDS = 8;
/** A person may delete, lock or rewrite a line at any moment, and could do so for ever. */
const MOST_CHECKS = 5;

interface Line {
  title: string;
  y: number;
  draft: string;
  shorter?: string;
}

const LINES: Line[] = [
  { title: "Sign", y: 0, draft: "Night market, this way" },
  { title: "Ticket", y: 170, draft: "Fridays in June, on the old quay" },
  {
    title: "Tagline",
    y: 340,
    shorter: "Stay out. The lanterns are lit.",
    draft: "Come down to the old quay for an evening of food, music and lanterns",
  },
];

/** The line is made from the brief, unless that has been deleted. */
async function write(context: ScriptContext, { title, y, draft }: Line): Promise<string> {
  const node = { title, text: `### ${draft}`, x: 440, y };
  const linked = await context.attempt(createNodes, { nodes: [{ ...node, inputs: context.run.nodes }] });
  const { wrote } = linked.failure ? await context.call(createNodes, { nodes: [node] }) : linked;
  return wrote[0] ?? "";
}

/** Writes the line, and mends it until it passes. Returns whether it did. */
async function deliver(context: ScriptContext, line: Line, beat: number): Promise<boolean> {
  let node = await write(context, line);
  for (let checks = 0; checks < MOST_CHECKS; checks++) {
    const { failure, result } = await context.attempt(verify, { nodes: [node], maxWords: MOST_WORDS });
    if (failure) node = await write(context, line);
    else if (result?.passed) return true;
    else {
      await context.attempt(readNodes, { nodes: [node] });
      const revisions = [{ node, text: `### ${line.shorter ?? line.draft}` }];
      const repaired = await context.attempt(repair, { failed: node, revisions });
      node = repaired.wrote[0] ?? node;
      await context.pause(beat);
    }
  }
  return false;
}

/** The agent that writes three lines. Its last draft is too long on purpose, and the real check has to find that. */
export const writer = defineScript({
  id: WRITER,
  name: "Writer (scripted)",
  description: "Write three lines, check them, and repair what fails.",
  unlisted: true,
  input: Pace,
  async run(unpaced, { beat }) {
    const context = paced(unpaced, beat);
    await context.until((canvas) =>
      activeRuns(canvas).every(
        ({ driver, messages }) => driver !== DESIGNER || messages.some(({ kind }) => kind === "reply"),
      ),
    );
    let passed = 0;
    for (const line of LINES) passed += Number(await deliver(context, line, beat));
    return `${passed} of ${LINES.length} lines pass the check.`;
  },
});
