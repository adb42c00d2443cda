import type { Box } from "../../../../../projections/values/geometry.ts";

/**
 * What the app and a frame say to each other.
 *
 *   source (Y.Text) --annotate, render--> FrameUpdate --> frame
 *        ^------------- splices <-------- Gesture <-------'
 *
 * - An element's id is the Yjs id of its "<", so it names the same element whatever others write meanwhile.
 * - The frame shows a gesture at once, and skips updates until one has `seen` all of its gestures.
 * - Typing names the text that it was made in, so the app can apply it to a text that has since changed.
 */

/** The attribute that holds an element's id. */
export const SOURCE = "data-source";
/** Comments that begin with these enclose text that a renderer may replace, such as TeX. The first holds the text. */
export const WRITTEN = { start: "written:", end: "/written" };

export interface Pointing {
  id?: string;
  isTyping?: boolean;
}

export interface PeerMark {
  id: string;
  name: string;
  color: string;
  /** How many characters other than white space precede their caret. */
  caret?: number;
}

export interface FrameEditing {
  /** How many gestures the HTML includes. */
  seen: number;
  selected: Pointing;
  /** Without it, elements can only be pointed at. */
  mayEdit: boolean;
  /** The document is a page that scrolls and reflows, so its elements are not dragged. */
  flows?: boolean;
  /** The selector of an element to scroll to. */
  sought?: string;
  /** A selector for elements whose text the renderer fills. */
  filled: string;
  /** Pixels on screen for each of the frame's. */
  scale: number;
  peers: PeerMark[];
}

/** A document to show. The frame has no network, so each file that the HTML names comes with it, by address. */
export interface FrameUpdate {
  html: string;
  files: Map<string, Blob>;
  runsScripts: boolean;
  editing?: FrameEditing;
}

export interface ElementChange {
  id: string;
  style?: Record<string, string>;
  attributes?: Record<string, string>;
}

/** A selection in the selected element's text, as the frame shows that text. */
export interface TextRange {
  text: string;
  from: number;
  to: number;
  keepsSpaces: boolean;
}

export type TextGesture = TextRange &
  ({ type: "type"; insert: string } | { type: "format"; tag: "b" | "i" } | { type: "split" | "join" | "caret" });

export type Gesture =
  | { type: "select"; selected: Pointing }
  | { type: "change"; changes: ElementChange[] }
  | { type: "remove" }
  | TextGesture;

/** What only the frame can know of the selected element. */
export interface Measured {
  /** In fractions of the frame. */
  box: Box;
  /** Of an element that has text of its own. */
  fontSize?: number;
  isInSvg: boolean;
  selector: string;
  /** The address of the picture that CSS puts behind it. */
  background?: string;
}

export type KeyPress = Pick<KeyboardEvent, "key" | "code" | "ctrlKey" | "metaKey" | "shiftKey" | "altKey">;

export type FrameReport =
  | { type: "ready" }
  | { type: "gesture"; count: number; gesture: Gesture }
  | { type: "measured"; measured?: Measured }
  | { type: "link"; href: string }
  | { type: "key"; press: KeyPress };
