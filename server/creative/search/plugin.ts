import type { Plugin } from "../../agents/plugins/plugin.ts";
import { searchWeb } from "./search-web.ts";

/** Finding pages and pictures on the web. */
export const searchPlugin: Plugin = { name: "search", tools: [searchWeb] };
