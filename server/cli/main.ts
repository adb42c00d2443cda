#!/usr/bin/env node
import { messageOf } from "../../schema/refusal.ts";
import { isUnreachable, printable } from "./output.ts";
import { createProgram } from "./program.ts";

// An empty variable counts as unset. An empty PENTIMENTO_TOKEN is kept, so that it cannot fall back to the
// administrator's.
for (const name of ["PENTIMENTO_DATA", "PENTIMENTO_URL", "PENTIMENTO_PSEUDONYM_KEY"]) {
  if (process.env[name] === "") delete process.env[name];
}

const program = createProgram();

// A reader such as `head` may leave early.
process.stdout.on("error", () => process.exit());

function explain(error: unknown): string {
  if (isUnreachable(error)) return `No server answers at ${program.opts().url}. Start one, or pass --url.`;
  return messageOf(error);
}

try {
  await program.parseAsync();
} catch (error) {
  console.error(explain(error).split("\n").map(printable).join("\n"));
  process.exitCode = 1;
}
