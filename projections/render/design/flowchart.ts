import { invalid, Refused } from "../../../schema/refusal.ts";
import type { Panel } from "./shapes.ts";

/** Reads the boxes and arrows of a Mermaid flowchart. Its styling and subgraphs are ignored. */

export interface Flowchart {
  direction: "TB" | "LR";
  boxes: Map<string, { text: string; outline: Panel["outline"] }>;
  arrows: { from: string; to: string; text: string; dashed: boolean; arrow: boolean }[];
}

const MOST = { boxes: 60, arrows: 120 };
const HEADER = /^\s*(?:%%.*[\r\n]\s*)*(?:graph|flowchart)\b[ \t]*(TB|TD|BT|LR|RL)?/;
const IGNORED = /^(?:%%|(?:subgraph|end|direction|style|classDef|class|linkStyle|click)(?:\s|$))/;
const BOX =
  /^([\p{L}\p{N}_]+(?:-[\p{L}\p{N}_]+)*)\s*(?:([[({]{1,2})(?:"([^"]*)"|([^\])}]*))[\])}]{1,2})?(?::::\w+)?\s*/u;
const ARROW =
  /^(?:(?:--|==|-\.)(\s[^>|]+?\s|[^\s>|.=-][^>|]*?(?=--[->]|==[=>]|\.-)))?(-{2,}>?|={2,}>?|-?\.+->?)\s*(?:\|"?([^|]*?)"?\|)?\s*/;
const OUTLINES: Record<string, Panel["outline"]> = { "{": "diamond", "((": "ellipse", "([": "pill" };

export const isFlowchart = (source: string): boolean => HEADER.test(source);

const cleaned = (text: string): string => text.replace(/<br\s*\/?>/gi, "\n").trim();

const tooMany = (): Refused =>
  new Refused(invalid(`A diagram has at most ${MOST.boxes} boxes and ${MOST.arrows} arrows.`));

function readStatement(statement: string, { boxes, arrows }: Flowchart): void {
  let rest = statement;
  const take = (pattern: RegExp): RegExpMatchArray => {
    const found = rest.match(pattern);
    if (!found)
      throw new Refused(
        invalid(
          `The diagram's line "${statement}" cannot be read at "${rest}". Write it like: A[Start] -->|yes| B{Question}`,
        ),
      );
    rest = rest.slice(found[0].length);
    return found;
  };
  const takeBox = (): string => {
    const [, key = "", bracket = "", quoted, bare] = take(BOX);
    if (bracket || !boxes.has(key))
      boxes.set(key, { text: cleaned(quoted ?? bare ?? key), outline: OUTLINES[bracket] ?? "rounded" });
    return key;
  };
  const takeBoxes = (): string[] => {
    const keys = [takeBox()];
    while (rest.startsWith("&") && take(/^&\s*/)) if (keys.push(takeBox()) > MOST.boxes) throw tooMany();
    return keys;
  };
  for (let sources = takeBoxes(); rest; ) {
    const [, before, shaft = "", after] = take(ARROW);
    const look = { text: cleaned(after ?? before ?? ""), dashed: shaft.includes("."), arrow: shaft.endsWith(">") };
    const targets = takeBoxes();
    for (const from of sources) for (const to of targets) arrows.push({ from, to, ...look });
    if (arrows.length > MOST.arrows) throw tooMany();
    sources = targets;
  }
}

export function readFlowchart(source: string): Flowchart {
  const direction = /LR|RL/.test(source.match(HEADER)?.[1] ?? "") ? "LR" : "TB";
  const chart: Flowchart = { direction, boxes: new Map(), arrows: [] };
  for (const line of source.replace(HEADER, "").match(/(?:%%.*|"[^"\n]*"|[^;\n])+/g) ?? []) {
    if (line.trim() && !IGNORED.test(line.trim())) readStatement(line.trim(), chart);
    if (chart.boxes.size > MOST.boxes) throw tooMany();
  }
  if (chart.boxes.size === 0)
    throw new Refused(invalid("The diagram has no boxes. Write one like: A[Start] --> B[End]"));
  return chart;
}
