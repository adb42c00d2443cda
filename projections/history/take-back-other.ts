import type { Payload } from "../../schema/events.ts";
import { clip } from "../values/excerpt.ts";
import type { ChangeSet, Transition } from "./changes.ts";
import type { PlanSubject, TakeBackPlan } from "./plan.ts";
import { agree, rewindRecord } from "./rewind-record.ts";

/** How one kind of record is compared, named, put back and removed. */
interface RecordRules<Value> {
  identity: (keyof Value & string)[];
  fields: (keyof Value & string)[];
  /** The fields change as one, where otherwise each is taken back by itself. */
  isIndivisible?: true;
  current(id: string): Value | undefined;
  name(value: Value, id: string): string;
  /** `exists` says that the record is there, and only its fields differ. */
  put(value: Value, id: string, exists: boolean): Payload;
  removal?: "comment.deleted" | "checkpoint.deleted" | "memory.forgotten";
}

function takeBackRecords<Value extends object>(
  plan: TakeBackPlan,
  kind: PlanSubject["kind"],
  records: Map<string, Transition<Value>[]>,
  { identity, fields, isIndivisible, current, name, put, removal }: RecordRules<Value>,
): void {
  for (const [id, transitions] of records) {
    const now = current(id);
    const { target, reasons } = rewindRecord(now, transitions, identity, fields, isIndivisible && [fields]);
    const named = now ?? target ?? transitions[0]?.before;
    if (!named) continue;
    const subject = { kind, id, name: name(named, id) };
    const exists = !!now && !!target && agree(now, target, identity);
    plan.skip(subject, ...reasons);
    if (now && !exists && removal) plan.add(subject, { type: removal, data: { id } });
    if (target && !(exists && agree(now, target, fields))) plan.add(subject, put(target, id, exists));
  }
}

/** Takes back the changes to everything but nodes and edges. */
export function takeBackOtherRecords(plan: TakeBackPlan, changes: ChangeSet): void {
  const { comments, checkpoints, memories, runs, project } = plan.canvas;
  takeBackRecords(plan, "comment", changes.of("comment"), {
    identity: ["actor", "node", "text"],
    fields: ["resolved"],
    current: (id) => comments.get(id),
    name: ({ text }) => `the comment “${clip(text, 80)}”`,
    put: (comment, id, exists) =>
      exists
        ? { type: "comment.resolved", data: { id, resolved: comment.resolved } }
        : { type: "comment.restored", data: comment },
    removal: "comment.deleted",
  });
  takeBackRecords(plan, "checkpoint", changes.of("checkpoint"), {
    identity: ["name"],
    fields: [],
    current: (id) => checkpoints.get(id),
    name: ({ name }) => `the checkpoint “${name}”`,
    put: (data) => ({ type: "checkpoint.restored", data }),
    removal: "checkpoint.deleted",
  });
  takeBackRecords(plan, "memory", changes.of("memory"), {
    identity: [],
    fields: ["text", "kind", "actor", "seq", "at"],
    isIndivisible: true,
    current: (id) => memories.get(id),
    name: ({ text }) => `the memory “${clip(text, 80)}”`,
    put: (data) => ({ type: "memory.restored", data }),
    removal: "memory.forgotten",
  });
  takeBackRecords(plan, "run", changes.of("run"), {
    identity: [],
    fields: ["undone"],
    current: (id) => ({ undone: runs.get(id)?.undone === true }),
    name: (_state, id) => `the run “${clip(runs.get(id)?.request ?? id, 80)}”`,
    put: ({ undone }, id) =>
      undone ? { type: "run.undone", data: { run: id } } : { type: "run.restored", data: { id } },
  });
  takeBackRecords(plan, "project", changes.of("project"), {
    identity: [],
    fields: ["name"],
    current: () => ({ name: project.name }),
    name: () => "the project",
    put: (data) => ({ type: "project.renamed", data }),
  });
}
