import { toBase64 } from "lib0/buffer";
import * as Y from "yjs";
import { subjectOf } from "../../../projections/canvas/erased.ts";
import { EARLIER_CONTENT } from "../../../projections/canvas/readings.ts";
import { SharedText } from "../../../projections/canvas/shared-text.ts";
import { ERASED } from "../../../schema/erasure.ts";
import type { Event } from "../../../schema/events.ts";
import { isPlainObject } from "../../../schema/values.ts";
import { scrubProse } from "./scrub.ts";
import { covers, type Survey } from "./survey.ts";

const EMPTY_UPDATE = toBase64(Y.encodeStateAsUpdate(new Y.Doc()));

/** What an erased node keeps: its place in the graph and on the board, and who did what to it. */
const KEPT = new Set(
  "id kind x y width height status color readAt making provenance choice chosenAt lockedBy revisedAt changed".split(
    " ",
  ),
);
/** Other nodes and comments are people's work, and these others are names and settings. None is rewritten. */
const LEFT_ALONE = /^(node|text|comment|member|project|asset|content)\./;

const withoutContent = (data: object): object =>
  Object.fromEntries(Object.entries(data).filter(([field]) => KEPT.has(field)));

/**
 * Gives the data that each event has after an erasure. The log must still fold and pass the rules, so the node stays in
 * the past as an empty card. Show it the events in order.
 */
export class EventRewriter {
  readonly #survey: Survey;
  /** The base of the erased node's empty text, which its typing has to name. */
  #base = "";

  constructor(survey: Survey) {
    this.#survey = survey;
  }

  dataOf(event: Event): unknown {
    const { type, data, seq } = event;
    const { target, ownFiles, start, edges, neighbours } = this.#survey;
    if (covers(target, subjectOf(event))) return this.#emptied(event);
    // A digest of the content would confirm a guess at it.
    if (type === "reading.restored" && data.digest && edges.has(data.id)) return { ...data, digest: EARLIER_CONTENT };
    if (type === "asset.added" && ownFiles.has(data.hash)) return { ...data, name: undefined };
    if ("params" in data && neighbours.has(data.id) && isPlainObject(data.params?.made)) {
      return { ...data, params: { ...data.params, made: { ...data.params.made, key: ERASED } } };
    }
    return LEFT_ALONE.test(type) ? data : scrubProse(data, this.#survey, seq >= start);
  }

  #emptied({ type, data, proposal }: Event): unknown {
    switch (type) {
      case "node.created":
      case "node.restored":
        this.#base = SharedText.seed(type === "node.created" ? proposal : data.provenance.proposal, "").base;
        return { ...withoutContent(data), title: ERASED, text: "" };
      case "node.updated":
        return withoutContent(data);
      case "text.edited":
        return { id: data.id, base: this.#base, update: EMPTY_UPDATE };
      case "comment.added":
      case "comment.restored": {
        const pin = data.pin && { ...data.pin, digest: undefined, spot: undefined };
        return { ...data, text: ERASED, pin, guest: data.guest && { ...data.guest, name: ERASED } };
      }
      default:
        return data;
    }
  }
}
