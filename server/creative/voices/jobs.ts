import type { Jobs } from "../../platform/workers/main.ts";

export default {
  module: import.meta.url,
  // Kokoro's packages bring another version of sharp, and two of those cannot share a process on every system.
  isIsolated: true,
  load: { speak: async () => (await import("./speak.ts")).speak },
} satisfies Jobs;
