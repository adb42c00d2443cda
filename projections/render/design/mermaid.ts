import { createMermaid, MermaidError, NotLoadedError } from "mermaid";
import { invalid, Refused } from "../../../schema/refusal.ts";
import { Pending } from "../../values/pending.ts";
import { configOf } from "./mermaid-config.ts";
import type { Theme } from "./theme.ts";

/** Mermaid reads and lays out a diagram without a browser. It loads the code for each type of diagram at first use. */

export interface MermaidDrawing {
  svg: string;
  width: number;
  height: number;
  problems: string[];
}

const MOST_CACHED = 200;
const mermaid = createMermaid();
const drawings = new Map<string, MermaidDrawing | Refused>();

/** Whether only front matter and comments come before this offset. */
const isHeader = (source: string, offset: number): boolean =>
  !source
    .slice(0, offset)
    .replace(/^\s*---.*?\n---|%%[^\n]*/gs, "")
    .trim();

function refusalFor(error: unknown, source: string): Refused {
  if (!(error instanceof MermaidError)) throw error;
  const line = error.line && source.split("\n")[error.line - 1]?.trim().slice(0, 80);
  const cause = error.shortMessage.replace(
    /(?<=^No diagram type detected).*/s,
    '. Begin with one, such as "graph LR".',
  );
  return new Refused(invalid(`${line ? `The diagram's line "${line}"` : "The diagram"} cannot be read: ${cause}`));
}

/** Throws `Refused` for a diagram that cannot be read, and `Pending` while its type is loading. */
export function renderMermaid(written: string, theme: Theme): MermaidDrawing {
  // A pie otherwise shows only percentages, and not the numbers that it was given.
  const source = written.replace(/^[ \t]*pie\b(?!\s+showData)/m, (pie, at) =>
    isHeader(written, at) ? `${pie} showData` : pie,
  );
  const key = JSON.stringify([source, theme.colors]);
  if (!drawings.has(key)) {
    if (drawings.size >= MOST_CACHED) drawings.clear();
    const options = { config: configOf(theme) };
    try {
      const { svg, width, height, warnings } = mermaid.renderSync(source, options);
      drawings.set(key, { svg, width, height, problems: warnings.map(({ message }) => `In the diagram: ${message}`) });
    } catch (error) {
      if (error instanceof NotLoadedError) {
        const refuse = (cause: unknown) => drawings.set(key, refusalFor(cause, source));
        throw new Pending("A type of diagram", mermaid.render("diagram", source, options).catch(refuse));
      }
      drawings.set(key, refusalFor(error, source));
    }
  }
  const drawing = drawings.get(key);
  if (!drawing || drawing instanceof Refused) throw drawing;
  return drawing;
}
