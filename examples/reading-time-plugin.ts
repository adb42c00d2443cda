// A plugin with a tool, a check and an export format. Compile it, or drop its types, and name it in agents.yaml:
//
//   plugins: [./reading-time-plugin.js]
import { defineFormat, defineMaker, definePlugin, z } from "pentimento/plugin";

const wordsIn = (text: string): number => text.match(/\S+/g)?.length ?? 0;

/** A maker gets a form in the app, an edge from its input, and a stale mark when that input changes. */
const readingTime = defineMaker({
  name: "reading_time",
  description: "Say how long a note takes to read aloud.",
  family: "native",
  kind: "text",
  slots: { source: { kinds: ["text"], about: "The note", required: true } },
  settings: z.object({ wordsPerMinute: z.number().positive().default(150) }),
  prepare: ({ wordsPerMinute }, inputs) => ({
    title: "Reading time",
    job: Math.ceil((60 * wordsIn(inputs.need("source").text)) / wordsPerMinute),
  }),
  make: async (seconds) => ({ fields: { text: `${seconds} seconds` } }),
});

export default definePlugin({
  name: "reading-time",
  tools: [readingTime],
  checks: [
    {
      name: "no-filler",
      kinds: ["text", "slide"],
      run: ({ id, text }) => (/lorem ipsum/i.test(text) ? [{ node: id, problem: "It still has filler text." }] : []),
    },
  ],
  formats: [
    defineFormat({
      name: "teleprompter",
      title: "Teleprompter text",
      extension: "txt",
      type: "text/plain; charset=utf-8",
      kinds: ["text"],
      gather: (_canvas, node) => ({ source: node.text }),
      write: (text) => text.replace(/([.!?]) +/g, "$1\n\n").toUpperCase(),
    }),
  ],
});
