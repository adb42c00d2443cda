import { type Graph, isLink, linksOf, type WorkflowLink } from "../../../projections/strategies/workflow.ts";
import { LIMITS } from "../../../schema/limits.ts";
import { invalid, Refused, tooLarge } from "../../../schema/refusal.ts";

export const reject = (detail: string): Refused => new Refused(invalid(detail));

export function assertSmall(nodes: number): void {
  if (nodes > LIMITS.workflowNodes) {
    throw new Refused(tooLarge(`A workflow has at most ${LIMITS.workflowNodes} nodes, and this has ${nodes}.`));
  }
}

/** The graph's ids, sources first, as they are reached from `ends`. Throws on a dangling link or a cycle. */
export function inOrder(graph: Graph, ends = Object.keys(graph)): string[] {
  const nodes = new Map(Object.entries(graph));
  assertSmall(nodes.size);
  if (nodes.size === 0) throw reject("The workflow has no nodes.");
  const [done, open] = [new Set<string>(), new Set<string>()];
  const visit = (id: string): void => {
    const node = nodes.get(id);
    if (!node || done.has(id)) return;
    if (open.has(id)) throw reject(`The workflow has a cycle through node ${id} (${node.class_type}).`);
    open.add(id);
    for (const [input, [source]] of linksOf(node)) {
      if (!nodes.has(source)) throw reject(`Node ${id} takes "${input}" from node ${source}, which does not exist.`);
      visit(source);
    }
    done.add(id);
  };
  ends.forEach(visit);
  return [...done];
}

export const relinked = (
  { class_type, inputs }: Graph[string],
  move: (link: WorkflowLink) => unknown,
): Graph[string] => ({
  class_type,
  inputs: Object.fromEntries(
    Object.entries(inputs).map(([name, value]) => [name, isLink(value) ? move(value) : value]),
  ),
});

/** One graph in which the second takes, in place of the first picture that it loads, the one that the first saves. */
export function chain(first: Graph, second: Graph): Graph {
  const saver = inOrder(first).findLast((id) => first[id]?.class_type === "SaveImage");
  const loader = inOrder(second).find((id) => second[id]?.class_type === "LoadImage");
  if (!saver) throw reject("A graph that another follows must have a SaveImage node.");
  if (!loader) throw reject("A graph that follows another must have a LoadImage node.");
  const offset = Math.max(0, ...Object.keys(first).map((id) => (/^\d{1,9}$/.test(id) ? Number(id) : 0)));
  const ids = new Map(Object.keys(second).map((id, index) => [id, String(offset + index + 1)]));
  const move = ([source, output]: WorkflowLink): unknown => {
    if (source !== loader) return [ids.get(source), output];
    if (output > 0) throw reject(`Node ${loader}'s mask is used, and the picture of the graph before it has none.`);
    return first[saver]?.inputs.images;
  };
  return Object.fromEntries([
    ...Object.entries(first).filter(([id]) => id !== saver),
    ...Object.entries(second).flatMap(([id, node]) => (id === loader ? [] : [[ids.get(id), relinked(node, move)]])),
  ]);
}
