import type * as z from "zod";
import type { Canvas } from "../../../projections/canvas/canvas.ts";
import type { Box } from "../../../projections/values/geometry.ts";
import type { Asset } from "../../../schema/asset.ts";
import type { Payload } from "../../../schema/events.ts";
import type { Node, NodeKind } from "../../../schema/node.ts";
import type { Warning } from "../../../schema/warning.ts";
import type { PricingContext, Tool, ToolContext } from "../../agents/plugins/tool.ts";
import type { Inputs, Slots } from "./slots.ts";

/**
 * A maker is a tool whose output is one node that remembers how it was made: its inputs are its `dependency` edges,
 * and its settings are its prompt and parameters. That is all it takes to make it again.
 */
export interface Maker<Settings extends z.ZodObject = z.ZodObject, Job = unknown>
  extends Pick<Tool, "name" | "description" | "family" | "lacks"> {
  /** Besides writing. */
  effects?: ("costs" | "outside")[];
  kind: NodeKind;
  /** Whichever version `replaces` names, the new one follows on from the selected one. */
  buildsOnSelected?: true;
  slots: Slots;
  settings: Settings;
  /** Stands in for settings that a stored node lacks, where their defaults would change its output. */
  unstated?: Record<string, unknown>;
  /** Reads the canvas, cheaply. It throws `Refused` for a call that makes no sense, and then no node appears. */
  prepare(
    settings: z.output<Settings>,
    inputs: Inputs,
    context: Omit<PricingContext, "run"> & { profile?: string },
  ): MakePlan<Job>;
  /** Whatever it throws is shown on the node, which is marked as failed. */
  make(job: Job, context: MakeContext): Promise<Product>;
}

export interface MakePlan<Job> {
  title: string;
  /** Everything that the output depends on, as plain data. Equal jobs are never done twice. */
  job: Job;
  model?: string;
  /** For a maker that costs. Null is unknown. */
  usd?: number | null;
  /** Further nodes that were read, such as a deck's slides. */
  reads?: Node[];
  size?: { width: number; height: number };
}

export interface MakeContext extends ToolContext {
  /** The node that the output is a new version of, or another candidate for. */
  earlier?: Node;
  /** The title that the call gave. */
  title?: string;
  /** The provider's job that an earlier try at the same work began and did not see to its end. */
  unfinished?: string;
  /** Stores a provider's job id on the node. Without an argument, clears it. */
  noteJob(job?: string): Promise<void>;
}

export interface Product {
  asset?: Asset;
  fields?: Partial<Pick<Node, "title" | "text" | "url">>;
  /** What was found out, such as a clip's length. It joins the node's parameters. */
  facts?: Record<string, unknown>;
  /** Said after the step's summary. */
  remark?: string;
  /** What the output does not keep. They stay on its node, and are about it unless they name another. */
  warnings?: Warning[];
  /** For the caller alone. Unlike `facts` and `warnings`, these are not stored on the node. */
  told?: { result?: Record<string, unknown>; warnings?: Warning[] };
  usd?: number;
  /** Other nodes that come with it, such as a deck's slides. */
  more?(canvas: Canvas, node: Box & Pick<Node, "id" | "params">): Payload[];
}
