import type { Plugin } from "../agents/plugins/plugin.ts";
import { designer } from "./designer.ts";
import { writer } from "./writer.ts";

/** The demo's two scripted agents. */
export const demoPlugin: Plugin = { name: "demo", strategies: [designer, writer] };
