import * as z from "zod";
import type { Graph } from "../../../projections/strategies/workflow.ts";
import { isWidget, type NodeType, type ObjectInfo } from "./object-info.ts";
import { assertSmall, reject } from "./structure.ts";

export const EXPORT_ADVICE = "In ComfyUI choose File, then Export (API), and import that file or a PNG that it saved.";

const NodeId = z.union([z.number(), z.string()]).transform(String);

const Link = z.union([
  z.tuple([z.number(), NodeId, z.number()], z.unknown()).transform(([id, from, output]) => ({ id, from, output })),
  z
    .object({ id: z.number(), origin_id: NodeId, origin_slot: z.number() })
    .transform(({ id, origin_id, origin_slot }) => ({ id, from: origin_id, output: origin_slot })),
]);

const EditorNode = z.object({
  id: NodeId,
  type: z.string(),
  mode: z.number().optional(),
  inputs: z.array(z.object({ name: z.string(), type: z.unknown(), link: z.number().nullish() })).default([]),
  outputs: z.array(z.object({ type: z.unknown() })).default([]),
  widgets_values: z.union([z.array(z.unknown()), z.record(z.string(), z.unknown())]).nullish(),
});
type EditorNode = z.infer<typeof EditorNode>;

/** What ComfyUI's editor saves. */
export const EditorFile = z.object({
  nodes: z.array(EditorNode),
  links: z.array(Link.nullable()),
  definitions: z.object({ subgraphs: z.array(z.object({ id: z.string() })).optional() }).optional(),
});

const MUTED = 2;
const BYPASSED = 4;
const EDITOR_ONLY = ["Note", "MarkdownNote", "PrimitiveNode", "Reroute"];
/** Early versions of the editor saved a switch. */
const SEED_CONTROLS: unknown[] = ["fixed", "increment", "decrement", "randomize", true, false];

/** Widgets are saved by position, and a seed is followed by a control that is no input. */
function widgetsOf({ widgets_values: saved }: EditorNode, { inputs }: NodeType): [string, unknown][] {
  const queue = Array.isArray(saved) ? [...saved] : undefined;
  return inputs.filter(isWidget).map(({ name, options, choices, required }) => {
    const value = queue ? queue.shift() : new Map(Object.entries(saved ?? {})).get(name);
    const hasControl = options.control_after_generate ?? (name === "seed" || name === "noise_seed");
    if (hasControl && SEED_CONTROLS.includes(queue?.[0])) queue?.shift();
    return [name, value ?? (required ? (options.default ?? choices?.[0]) : undefined)];
  });
}

/** The graph that the editor would submit. */
export function toGraph(file: z.infer<typeof EditorFile>, info: ObjectInfo): Graph {
  assertSmall(file.nodes.length);
  const nodes = new Map(file.nodes.map((node) => [node.id, node]));
  const links = new Map(file.links.flatMap((link) => (link ? [[link.id, link]] : [])));

  /** What arrives over a link, past reroutes and bypassed nodes. Nothing comes from a muted one. */
  const arriving = (id: number | null | undefined, hops = 0): unknown => {
    const link = links.get(id ?? Number.NaN);
    const source = link && nodes.get(link.from);
    if (!source || source.mode === MUTED) return undefined;
    if (hops > nodes.size) throw reject(`The workflow has a cycle through node ${source.id} (${source.type}).`);
    if (source.type === "PrimitiveNode") return Object.values(source.widgets_values ?? [])[0];
    if (source.type === "Reroute") return arriving(source.inputs[0]?.link, hops + 1);
    if (source.mode !== BYPASSED) return [source.id, link.output];
    const candidates = [source.inputs[link.output], ...source.inputs];
    return arriving(candidates.find((input) => input?.type === source.outputs[link.output]?.type)?.link, hops + 1);
  };

  const active = file.nodes.filter(
    ({ type, mode }) => mode !== MUTED && mode !== BYPASSED && !EDITOR_ONLY.includes(type),
  );
  return Object.fromEntries(
    active.map((node) => {
      const type = info.get(node.type);
      if (file.definitions?.subgraphs?.some(({ id }) => id === node.type)) {
        throw reject(`Node ${node.id} is a subgraph, which only the editor can unfold. ${EXPORT_ADVICE}`);
      }
      if (!type) throw reject(`Node ${node.id}: the configured ComfyUI has no ${node.type}. ${EXPORT_ADVICE}`);
      const inputs = [...widgetsOf(node, type), ...node.inputs.map(({ name, link }) => [name, arriving(link)])];
      const given = inputs.filter(([, value]) => value !== undefined);
      return [node.id, { class_type: node.type, inputs: Object.fromEntries(given) }];
    }),
  );
}
