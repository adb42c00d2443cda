import * as z from "zod";
import { Accepted, NotAccepted, type Receipt } from "./proposal.ts";
import { ReceivedCode, type Refusal, type RefusalCode } from "./refusal.ts";

/** The array in a project's shared document. */
export const EVENTS_ARRAY = "events";

/** Each proposal is parsed on its own, so that one bad one gets its receipt and spoils no other. */
export const ClientMessage = z.object({ type: z.literal("propose"), proposals: z.array(z.unknown()).max(10_000) });

export type ServerMessage = { type: "receipts"; receipts: Receipt[] } | ({ type: "error" } & Refusal);

export const ReceivedReceipts = z.object({
  type: z.literal("receipts"),
  receipts: z.array(Accepted.or(NotAccepted.extend({ code: ReceivedCode }))),
});

/** WebSocket close codes. y-websocket stops reconnecting after a code from 4400 to 4499, and retries after others. */
export const CLOSE_CODES = {
  invalid: 4400,
  unauthenticated: 4401,
  forbidden: 4403,
  not_found: 4404,
  /** Discard the document and connect again. */
  conflict: 4409,
  too_large: 4413,
  rate_limited: 1013,
  unavailable: 1013,
} as const satisfies Record<RefusalCode, number>;

/** A response header: the seq of the snapshot in the body, a dash, and the seq that was asked for. */
export const SNAPSHOT_SPAN = "pentimento-span";
