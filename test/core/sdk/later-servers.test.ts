import { expect, test } from "vitest";
import { errorFor } from "../../../client/sdk/api.ts";
import { Refused } from "../../../schema/refusal.ts";
import { ReceivedReceipts } from "../../../schema/wire.ts";

const LATER = { code: "over_quota", detail: "The project is full." };
const RECEIVED = { ...LATER, code: "invalid" };

test("a receipt with an unknown code settles its proposal, and spoils no other", () => {
  const accepted = { id: "a", accepted: true, seq: 2 };
  const message = { type: "receipts", receipts: [accepted, { id: "b", accepted: false, ...LATER }] };
  expect(ReceivedReceipts.parse(message).receipts).toEqual([accepted, { id: "b", accepted: false, ...RECEIVED }]);
});

test("a problem with an unknown code is a refusal that keeps its reason", () => {
  const error = errorFor(402, JSON.stringify({ type: "about:blank", title: "Full", status: 402, ...LATER }));
  expect(error).toBeInstanceOf(Refused);
  expect(error).toMatchObject(RECEIVED);
});
