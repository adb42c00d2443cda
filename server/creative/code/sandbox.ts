import { newQuickJSWASMModuleFromVariant, newVariant, shouldInterruptAfterDeadline } from "quickjs-emscripten-core";
import { invalid, Refused, tooLarge } from "../../../schema/refusal.ts";

const SANDBOX = { mebibytes: 64, characters: 100_000 };
const PAGES_PER_MIB = 16;

/** The host gives the guest no function at all: input goes in as a literal, and output comes back as one string. */
const program = (code: string, inputs: unknown): string => `
  const inputs = ${JSON.stringify(inputs)};
  (() => {
    const printed = [];
    const show = (value) => (typeof value === "object" && !(value instanceof Error) ? JSON.stringify(value, null, 2) : String(value));
    const log = (...values) => void printed.push(values.map(show).join(" "));
    globalThis.console = { log, info: log, warn: log, error: log };
    const value = (0, eval)(${JSON.stringify(code)});
    return Promise.resolve(value).then((last) => [...printed, ...(last === undefined ? [] : [show(last)])].join("\\n"));
  })()`;

/** Runs JavaScript in QuickJS, compiled to WebAssembly. Returns what it printed and the value of its last expression. */
export async function runCode(code: string, inputs: unknown, seconds: number): Promise<string> {
  const { default: build } = await import("@jitl/quickjs-wasmfile-release-sync");
  // A module of its own, in a memory that cannot grow past the cap, leaves nothing for the next program to find.
  const wasmMemory = new WebAssembly.Memory({
    initial: 16 * PAGES_PER_MIB,
    maximum: SANDBOX.mebibytes * PAGES_PER_MIB,
  });
  const quickjs = await newQuickJSWASMModuleFromVariant(
    newVariant("default" in build ? build.default : build, { wasmMemory }),
  );
  const deadline = Date.now() + seconds * 1000;
  const runtime = quickjs.newRuntime({
    interruptHandler: shouldInterruptAfterDeadline(deadline),
    maxStackSizeBytes: 200_000,
  });
  const guest = runtime.newContext();
  const started = guest.evalCode(program(code, inputs));
  runtime.executePendingJobs();
  const ended = started.error
    ? ({ type: "rejected", error: started.error } as const)
    : guest.getPromiseState(started.value);
  if (Date.now() > deadline && ended.type !== "fulfilled")
    throw new Refused(tooLarge(`The code was stopped at its limit of ${seconds} s.`));
  if (ended.type === "pending")
    throw new Refused(invalid("The code waits for something that never happens. There are no timers and no I/O."));
  if (ended.type === "rejected") {
    const thrown = guest.dump(ended.error);
    // With no memory left, QuickJS cannot even make the error.
    if (!thrown || thrown.message === "out of memory")
      throw new Refused(tooLarge(`The code was stopped at its limit of ${SANDBOX.mebibytes} MiB.`));
    throw new Refused(
      invalid(`The code threw ${thrown.message ? `${thrown.name}: ${thrown.message}` : JSON.stringify(thrown)}`),
    );
  }
  const output = guest.getString(ended.value);
  if (output.length > SANDBOX.characters)
    throw new Refused(tooLarge(`The code's output is longer than ${SANDBOX.characters} characters.`));
  return output;
}
