import { expect, test } from "vitest";
import { runCode } from "../../../../server/creative/code/sandbox.ts";

test("code prints the values that JSON has no spelling for", async () => {
  const code = 'console.log(0 / 0, -1 / 0, 2n ** 64n, new RangeError("far"), null, undefined); [1]';
  expect(await runCode(code, [], 5)).toBe(
    "NaN -Infinity 18446744073709551616 RangeError: far null undefined\n[\n  1\n]",
  );
});
