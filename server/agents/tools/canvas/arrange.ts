import * as z from "zod";
import { edgesOf } from "../../../../projections/canvas/graph.ts";
import { nameOf } from "../../../../projections/canvas/naming.ts";
import { group } from "../../../../projections/editing/commands.ts";
import { deleteEdge } from "../../../../projections/editing/drafts.ts";
import { layOut } from "../../../../projections/editing/layout.ts";
import { counted } from "../../../../projections/values/excerpt.ts";
import { EdgeCreated, Relation } from "../../../../schema/edge.ts";
import { notFound, Refused } from "../../../../schema/refusal.ts";
import { Id, Label } from "../../../../schema/values.ts";
import { defineTool } from "../../plugins/tool.ts";

const Nodes = z.array(Id).min(1).max(500);

export const connectNodes = defineTool({
  name: "connect_nodes",
  description: "Add an edge from a source to the node that uses it. A dependency makes `to` stale when `from` changes.",
  family: "canvas",
  effects: ["writes"],
  needs: ["edge.created"],
  input: EdgeCreated.pick({ from: true, to: true, role: true, order: true, label: true }).extend({
    relation: Relation.default("reference"),
  }),
  targets: ({ to }) => [to],
  run: (edge, context) => ({
    summary: `Connected ${nameOf(context.node(edge.from))} to ${nameOf(context.node(edge.to))}`,
    changes: () => [{ type: "edge.created", data: { id: context.newId(), ...edge } }],
  }),
});

export const disconnectNodes = defineTool({
  name: "disconnect_nodes",
  description: "Remove the edges from one node to another. Lineage stays.",
  family: "canvas",
  effects: ["writes", "destroys"],
  needs: ["edge.deleted"],
  input: z.strictObject({ from: Id, to: Id }),
  targets: ({ to }) => [to],
  run: ({ from, to }, context) => ({
    summary: `Disconnected ${nameOf(context.node(from))} from ${nameOf(context.node(to))}`,
    changes(canvas) {
      const edges = edgesOf(canvas, to).filter(
        (edge) => edge.from === from && edge.to === to && edge.relation !== "lineage",
      );
      if (edges.length === 0)
        throw new Refused(notFound(`No edge that can be removed runs from "${from}" to "${to}".`));
      return edges.map(({ id }) => deleteEdge(id));
    },
  }),
});

export const groupNodes = defineTool({
  name: "group_nodes",
  description: "Draw a titled group around nodes. Others inside its frame join it.",
  family: "canvas",
  effects: ["writes"],
  needs: ["node.created", "edge.created"],
  input: z.strictObject({ nodes: Nodes, title: Label }),
  targets: ({ nodes }) => nodes,
  run({ nodes, title }, context) {
    const id = context.id("group");
    return {
      summary: `Grouped ${counted(nodes.map(context.node).length, "node")} as ${title}`,
      result: { created: id },
      changes: (canvas) => group(canvas, nodes, { id, title }, context.newId, context.run.actor),
    };
  },
});

export const layOutNodes = defineTool({
  name: "lay_out",
  description: "Arrange nodes by their edges: stages left to right, versions stacked.",
  family: "canvas",
  effects: ["writes"],
  needs: ["node.moved"],
  input: z.strictObject({ nodes: Nodes }),
  targets: ({ nodes }) => nodes,
  run: ({ nodes }, context) => ({
    summary: `Laid out ${counted(nodes.map(context.node).length, "node")}`,
    changes: (canvas) => layOut(canvas, nodes, context.run.actor),
  }),
});
