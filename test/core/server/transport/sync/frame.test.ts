import { expect, test } from "vitest";
import { Frame } from "../../../../../server/transport/sync/frame.ts";

test.each(["text", "payload"])("a %s whose length lies is not read from the buffer that its frame shares", (field) => {
  const own = [1, "p".charCodeAt(0), 5, 7, "a".charCodeAt(0)];
  const shared = Uint8Array.from([...own, ...Buffer.from("another client's token")]);
  const frame = new Frame(shared.subarray(0, own.length));
  expect(frame).toMatchObject({ address: "p", type: 5 });
  expect(() => frame[field]()).toThrow("Unexpected end of array");
});
