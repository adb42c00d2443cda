import type { Blueprint } from "../../../schema/strategy.ts";
import type { DocumentReader, FileFormat, NodeCheck, NodeFormat, Previewer } from "./extensions.ts";
import type { MediaProvider } from "./providers.ts";
import type { Script } from "./script.ts";
import type { Tool } from "./tool.ts";

/** A strategy that is data: steps with slots and checks, which the solver carries out. */
export type StepStrategy = Blueprint & { id: string };

/** What a module adds to a server. Every built-in feature is one of these too. */
export interface Plugin {
  name: string;
  tools?: Tool[];
  checks?: NodeCheck[];
  previews?: Previewer[];
  strategies?: (Script | StepStrategy)[];
  providers?: MediaProvider[];
  readers?: DocumentReader[];
  formats?: FileFormat[];
  /** A folder with one folder for each skill. */
  skills?: string | URL;
}

export const definePlugin = (plugin: Plugin): Plugin => plugin;

/** Ties a format's `write` to the type of what its `gather` returns. */
export const defineFormat = <Source>(format: NodeFormat<Source>): NodeFormat => format;
