import { decode, pages } from "../../../events/read.ts";
import type { Store } from "../../../events/store.ts";
import { subjectOf } from "../../../projections/canvas/erased.ts";
import { fold } from "../../../projections/canvas/fold.ts";
import { memberOf } from "../../../projections/canvas/members.ts";
import type { Erasure, ErasureTarget } from "../../../schema/erasure.ts";
import type { LoggedEvent } from "../../../schema/events.ts";
import { isReadable } from "../../../schema/versions.ts";
import { covers } from "./survey.ts";

const originsIn = ({ type, data }: LoggedEvent): string | string[] =>
  type === "project.forked" ? data.from : type === "project.created" ? (data.copiedFrom ?? []) : [];

/** The `project.*` and `member.*` events of each project that is linked to this one by forks and copies, either way. */
async function relativesOf(store: Store, project: string): Promise<Map<string, LoggedEvent[]>> {
  const others = new Map<string, LoggedEvent[]>();
  for (const { id } of await store.streams("project")) {
    others.set(id, (await store.readDirectory(id)).filter(isReadable).map(decode));
  }
  // It also holds the ids of deleted projects, which still link their forks to each other.
  const family = new Set([project]);
  const relatives = new Map<string, LoggedEvent[]>();
  for (const member of family) {
    for (const [id, events] of others) {
      const line = [id, ...events.flatMap(originsIn)];
      if (!line.includes(member)) continue;
      others.delete(id);
      for (const relative of line) family.add(relative);
      if (id !== project) relatives.set(id, events);
    }
  }
  return relatives;
}

async function holds(store: Store, project: string, target: ErasureTarget): Promise<boolean> {
  let subject: ErasureTarget | undefined;
  for await (const page of pages(store, project)) {
    for (const event of page) {
      if (!subject && covers(target, subjectOf(event))) subject = subjectOf(event);
      if (subject && event.type === "content.erased" && covers(event.data, subject)) return false;
    }
  }
  return subject !== undefined;
}

/** The related projects that have a node or a comment with the target's id, and have not erased it. */
export async function relativesHolding(
  store: Store,
  project: string,
  target: ErasureTarget,
  reader: string,
): Promise<Erasure["forks"]> {
  const holding: Erasure["forks"] = [];
  for (const [id, events] of await relativesOf(store, project)) {
    // A log that cannot be read may hold it.
    if (!(await holds(store, id, target).catch(() => true))) continue;
    const header = fold(events);
    const owners = [...header.members.values()].filter(({ role, removed }) => role === "owner" && !removed);
    holding.push({
      id,
      ...(memberOf(header, reader) && { name: header.project.name }),
      owners: owners.map(({ name }) => name),
    });
  }
  return holding;
}
