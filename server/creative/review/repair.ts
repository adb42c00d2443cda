import * as z from "zod";
import { type Canvas, overlayOn } from "../../../projections/canvas/canvas.ts";
import { fold } from "../../../projections/canvas/fold.ts";
import { downstream, versions } from "../../../projections/canvas/graph.ts";
import { nameOf } from "../../../projections/canvas/naming.ts";
import { commentsOn } from "../../../projections/canvas/threads.ts";
import { branch, connect, select } from "../../../projections/editing/commands.ts";
import { toEvents } from "../../../projections/rules/decide.ts";
import { counted } from "../../../projections/values/excerpt.ts";
import type { Draft } from "../../../schema/events.ts";
import type { Node } from "../../../schema/node.ts";
import { conflict, forbidden, invalid, Refused } from "../../../schema/refusal.ts";
import { Id } from "../../../schema/values.ts";
import { defineTool, type ToolContext } from "../../agents/plugins/tool.ts";
import { NodeContent, revisionOf } from "../../agents/tools/canvas/fields.ts";

const Revision = NodeContent.extend({
  node: Id,
  replacement: Id.optional().describe("In place of new content, a node that you have made, such as a new picture"),
})
  .refine((revision) => Object.keys(revision).length > 1, "names nothing to change")
  .refine(
    ({ node, replacement, ...fields }) =>
      replacement === undefined || (replacement !== node && Object.keys(fields).length === 0),
    "must have either new content, or another node as its replacement",
  );

function isFaulted({ canvas, run }: ToolContext, { id, status }: Node): boolean {
  const isCriticized = run.feedback.some(({ node = id, verdict }) => node === id && verdict !== "pass");
  return status === "failed" || isCriticized || commentsOn(canvas, id).some(({ resolved }) => !resolved);
}

/**
 * Drafts each revision on an overlay of the canvas, so that each new version is placed and linked knowing of the
 * earlier ones.
 */
function draftRepair(
  base: Canvas,
  revisions: z.infer<typeof Revision>[],
  next: Map<string, string>,
  context: ToolContext,
): Draft[] {
  const canvas = overlayOn(base);
  const drafts: Draft[] = [];
  const add = (more: Draft[]): void => {
    drafts.push(...more);
    fold(toEvents({ id: "repair", events: more }, canvas.seq, context.run.actor, ""), canvas);
  };
  for (const { node, replacement, ...fields } of revisions) {
    const source = context.node(node);
    const id = next.get(node) ?? node;
    if (source.lockedBy) throw new Refused(conflict(`Node "${node}" is locked, so no version may take its place.`));
    if (replacement === undefined)
      add(branch(canvas, source, { id, ...revisionOf(source, fields, 0), readAt: undefined }, context.newId));
    else if (!versions(canvas, node).includes(context.node(id))) add([connect(context.newId(), node, id, "lineage")]);
    add(select(canvas, id));
  }
  const renewed = (draft: Draft): Draft =>
    draft.type === "edge.created" && draft.data.relation !== "lineage"
      ? { type: draft.type, data: { ...draft.data, from: next.get(draft.data.from) ?? draft.data.from } }
      : draft;
  // An edge may now start at a version that is drafted later, so the nodes go first.
  const isCreation = ({ type }: Draft): number => Number(type === "node.created");
  return drafts.map(renewed).sort((a, b) => isCreation(b) - isCreation(a));
}

export const repair = defineTool({
  name: "repair",
  description:
    "Fix a node that failed or was criticized. Each revised node gets a new, selected version and the old one stays. Only the failed node and what depends on it can be revised.",
  family: "recovery",
  kind: "canvas_mutation",
  effects: ["writes"],
  needs: ["node.created", "edge.created", "node.chosen"],
  input: z.strictObject({ failed: Id, revisions: z.array(Revision).min(1).max(40) }),
  targets: ({ revisions }) => revisions.map(({ node }) => node),
  run({ failed, revisions }, context) {
    const origin = context.node(failed);
    if (!isFaulted(context, origin)) {
      throw new Refused(
        invalid(`Nothing says that "${failed}" has failed. Verify or critique it first, or use branch_node.`),
      );
    }
    const scope = new Set([failed, ...downstream(context.canvas, failed, ["dependency"])]);
    const outside = revisions.find(({ node }) => !scope.has(node));
    if (outside)
      throw new Refused(
        forbidden(`A repair of "${failed}" cannot touch "${outside.node}", which does not depend on it.`),
      );
    const next = new Map(revisions.map(({ node, replacement }) => [node, replacement ?? context.id(node)]));
    if (next.size < revisions.length) throw new Refused(invalid("revisions: each node can be revised once."));
    return {
      summary: `Repaired ${nameOf(origin)} in ${counted(next.size, "new version")}`,
      result: { versions: Object.fromEntries(next) },
      supersedes: [...next.keys()],
      changes: (canvas) => draftRepair(canvas, revisions, next, context),
    };
  },
});
