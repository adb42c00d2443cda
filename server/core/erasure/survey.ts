import { text as readText } from "node:stream/consumers";
import { pages } from "../../../events/read.ts";
import type { Store } from "../../../events/store.ts";
import { type Canvas, emptyCanvas } from "../../../projections/canvas/canvas.ts";
import { subjectOf } from "../../../projections/canvas/erased.ts";
import { apply } from "../../../projections/canvas/fold.ts";
import { activeRuns } from "../../../projections/canvas/runs.ts";
import { filesOf } from "../../../projections/canvas/visible.ts";
import type { Asset } from "../../../schema/asset.ts";
import { ERASED, type ErasureTarget } from "../../../schema/erasure.ts";
import type { DataOf, EventType } from "../../../schema/events.ts";
import { LIMITS } from "../../../schema/limits.ts";
import type { Node } from "../../../schema/node.ts";
import type { StoredData } from "../storage/copy.ts";
import { Quotes } from "./quotes.ts";

/** What the history holds of the content to be erased. */
export interface Survey {
  target: ErasureTarget;
  quotes: Quotes;
  /** Where it first appeared, or where a run that was then at work began. Nothing earlier can have come from it. */
  start: number;
  /** The files that it has shown and no other node has. */
  ownFiles: Set<string>;
  /** The files that other nodes have shown. */
  otherFiles: Set<string>;
  /** The edges that have touched it, and the nodes that it has fed or been grouped in. */
  edges: Set<string>;
  neighbours: Set<string>;
  quotedIn: ErasureTarget[];
}

/** One version of a node or a comment. A comment's subject names its node too. */
interface Version {
  subject: ErasureTarget;
  texts: string[];
  files: string[];
}

/** Whether erasing `target` takes `subject` with it. */
export const covers = (target: ErasureTarget, subject: ErasureTarget): boolean =>
  target.node === undefined ? target.comment === subject.comment : target.node === subject.node;

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return value === ERASED ? [] : [value];
  return value && typeof value === "object" ? Object.values(value).flatMap(stringsIn) : [];
}

function versionOf(canvas: Canvas, node: Node): Version {
  const { id, title, text, url, prompt, error, params } = node;
  const texts = stringsIn([title, text, url, prompt, error, { ...params, made: undefined }]);
  return { subject: { node: id }, texts, files: filesOf(canvas, node) };
}

/** A file's name, and what it says if it is text. */
async function wordsOfFile({ files }: StoredData, { hash, name = "", type, size }: Asset): Promise<string[]> {
  const isText = /^text\/|json$/.test(type) && size <= LIMITS.textLength;
  const body = isText ? await files.read(hash) : undefined;
  return body ? [name, await readText(body)] : [name];
}

const WRITES_NODE: readonly EventType[] = ["node.created", "node.updated", "node.restored", "text.edited"];

/** Shows `see` every version that anything else can have copied. A stretch of typing counts as one. */
async function readVersions(
  store: Store,
  project: string,
  see: (version: Version, canvas: Canvas) => void,
  seeEdge?: (edge: DataOf<"edge.created">) => void,
): Promise<void> {
  const canvas = emptyCanvas();
  const written = new Set<string>();
  const flush = (): void => {
    for (const id of written) {
      const node = canvas.nodes.get(id);
      if (node) see(versionOf(canvas, node), canvas);
    }
    written.clear();
  };
  for await (const page of pages(store, project)) {
    for (const event of page) {
      const { type, data } = event;
      if (type !== "text.edited" && type !== "node.moved") flush();
      apply(canvas, event);
      const subject = subjectOf(event);
      if (subject.node !== undefined && WRITES_NODE.includes(type)) written.add(subject.node);
      if (type === "edge.created" || type === "edge.restored") seeEdge?.(data);
      if (type === "comment.added" || type === "comment.restored")
        see({ subject, texts: stringsIn([data.text, data.pin?.spot?.quote]), files: [] }, canvas);
    }
  }
  flush();
}

/** Reads the log twice: for the target's words, and then for where else they stand. Undefined if it never existed. */
export async function survey(
  stored: StoredData,
  project: string,
  target: ErasureTarget,
  productWords: string,
): Promise<Survey | undefined> {
  const { store } = stored;
  const quotes = new Quotes();
  const [files, otherFiles, ids] = [new Map<string, Asset | undefined>(), new Set<string>(), new Set<string>()];
  let start: number | undefined;
  const [edges, neighbours] = [new Set<string>(), new Set<string>()];
  const seeEdge = ({ id, from, to, relation }: DataOf<"edge.created">): void => {
    if (from === target.node || to === target.node) edges.add(id);
    if (from === target.node) neighbours.add(to);
    if (to === target.node && relation === "grouping") neighbours.add(from);
  };
  const seeOwn = ({ subject, texts, files: shown }: Version, canvas: Canvas): void => {
    ids.add(subject.comment ?? subject.node ?? "");
    if (!covers(target, subject)) return;
    start ??= Math.min(canvas.seq, ...activeRuns(canvas).map(({ seq }) => seq));
    for (const text of texts) quotes.add(text);
    for (const hash of shown) files.set(hash, canvas.assets.get(hash) ?? files.get(hash));
  };
  await readVersions(store, project, seeOwn, seeEdge);
  if (start === undefined) return undefined;
  for (const asset of files.values()) if (asset) for (const text of await wordsOfFile(stored, asset)) quotes.add(text);
  for (const text of [productWords, ERASED, ...ids]) quotes.protectWordsOf(text);

  const quoting = new Map<string, ErasureTarget>();
  await readVersions(store, project, ({ subject, texts, files: shown }) => {
    if (covers(target, subject)) return;
    for (const text of texts) quotes.allowWordsOf(text);
    for (const hash of shown) otherFiles.add(hash);
    const other = subject.comment === undefined ? subject : { comment: subject.comment };
    if (shown.some((hash) => files.has(hash)) || texts.some((text) => quotes.isIn(text)))
      quoting.set(JSON.stringify(other), other);
  });
  const ownFiles = new Set([...files.keys()].filter((hash) => !otherFiles.has(hash)));
  return { target, quotes, start, ownFiles, otherFiles, edges, neighbours, quotedIn: [...quoting.values()] };
}
