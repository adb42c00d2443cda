import { mapPaced } from "../../../events/event-loop.ts";
import { proposalBoundary } from "../../../events/read.ts";
import { replay } from "../../../events/replay.ts";
import type { Store } from "../../../events/store.ts";
import { beginStream } from "../../../events/streams.ts";
import { emptyCanvas } from "../../../projections/canvas/canvas.ts";
import { decideAndApply } from "../../../projections/rules/decide.ts";
import type { ProjectSummary } from "../../../schema/api.ts";
import type { Asset } from "../../../schema/asset.ts";
import type { Draft, Payload } from "../../../schema/events.ts";
import { type Account, ADMINISTRATOR } from "../../../schema/member.ts";
import { invalid, isRefusal, type Refusal, Refused } from "../../../schema/refusal.ts";
import { newStreamId } from "../accounts/accounts.ts";
import type { ProjectSession } from "../bridge/session.ts";

/** What a project starts with. */
export interface Contents {
  drafts: Draft[];
  /** Files that the drafts refer to, already stored. */
  assets?: Asset[];
  foreign?: string;
  /** Says where in a file the draft at `index` came from, when the graph rules refuse it. */
  locate?(index: number, refusal: Refusal): Refused;
}

const ownership = ({ id, name, kind }: Account): Payload => ({
  type: "member.added",
  data: { actor: id, name, kind, role: "owner" },
});

const summary = (id: string, name: string, head: number): ProjectSummary => ({
  id,
  name,
  head,
  role: "owner",
  updatedAt: new Date().toISOString(),
});

/** Creates the project with all of its contents, or creates nothing. */
export async function createProject(
  store: Store,
  owner: Account,
  name: string,
  contents?: Contents,
): Promise<ProjectSummary> {
  const { drafts = [], assets = [], foreign, locate } = contents ?? {};
  const canvas = emptyCanvas();
  for (const asset of assets) canvas.assets.set(asset.hash, asset);
  await mapPaced(drafts, (draft, index) => {
    const decision = decideAndApply(canvas, { id: "contents", events: [draft] }, ADMINISTRATOR, "");
    if (isRefusal(decision)) throw locate?.(index, decision) ?? new Refused(decision);
  });
  const id = newStreamId("p");
  const payloads: Payload[] = [
    { type: "project.created", data: { name, foreign } },
    ...assets.map((data): Payload => ({ type: "asset.added", data })),
    ...drafts,
    ownership(owner),
  ];
  return summary(id, name, await beginStream(store, { id, kind: "project", actor: owner.id, payloads }));
}

interface Origin {
  /** The new project begins with this stream's events up to `seq`, which were those of the project `from`. */
  stream: string;
  from: string;
  seq: number;
  /** Files that the origin had at `seq` and has erased since. */
  erased: string[];
}

export async function continueProject(
  store: Store,
  owner: Account,
  name: string,
  { stream, from, seq, erased }: Origin,
): Promise<ProjectSummary> {
  const id = newStreamId("p");
  const erasures = erased.map((hash): Payload => ({ type: "asset.erased", data: { hash } }));
  const payloads: Payload[] = [{ type: "project.forked", data: { name, from, seq } }, ...erasures, ownership(owner)];
  const head = await beginStream(store, { id, kind: "project", actor: owner.id, payloads, prefix: { stream, seq } });
  return { ...summary(id, name, head), forkedFrom: { project: from, seq } };
}

export async function forkProject(
  store: Store,
  owner: Account,
  session: ProjectSession,
  at: number,
  name: string,
): Promise<ProjectSummary> {
  session.assertTool("export_file", "A fork");
  const from = session.room.id;
  const seq = await proposalBoundary(store, from, at);
  if (seq === 0 && at > 0) {
    throw new Refused(
      invalid(
        `Event ${at} lies inside the project's first proposal, so the fork would be empty. Choose a later event.`,
      ),
    );
  }
  const { assets } = seq === session.canvas.seq ? session.canvas : await replay(store, from, seq);
  const erased = [...assets.keys()].filter((hash) => !session.canvas.assets.has(hash));
  return continueProject(store, owner, name, { stream: from, from, seq, erased });
}
