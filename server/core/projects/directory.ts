import { decode } from "../../../events/read.ts";
import type { Store, Stream } from "../../../events/store.ts";
import type { Canvas } from "../../../projections/canvas/canvas.ts";
import { fold } from "../../../projections/canvas/fold.ts";
import { memberOf } from "../../../projections/canvas/members.ts";
import { hasExpired } from "../../../projections/rules/grants.ts";
import { checkMayRead } from "../../../projections/rules/tool-grants.ts";
import type { ProjectSummary } from "../../../schema/api.ts";
import { ADMINISTRATOR, type Member } from "../../../schema/member.ts";
import { isReadable } from "../../../schema/versions.ts";
import type { Identity } from "../accounts/tokens.ts";

/** The project's name and members without its canvas, if the account is a member now. It opens no room. */
export async function readProjectHeader(
  store: Store,
  project: string,
  account: string,
): Promise<{ header: Canvas; member: Member } | undefined> {
  const stored = await store.readDirectory(project);
  const readable = stored.filter(isReadable);
  // An event from a newer version may have removed any member, so only the administrator is admitted.
  if (readable.length < stored.length && account !== ADMINISTRATOR.actor) return undefined;
  const header = fold(readable.map(decode));
  const member = memberOf(header, account);
  return member && !hasExpired(member, Date.now()) ? { header, member } : undefined;
}

async function summarize(store: Store, { id, head, updatedAt }: Stream, account: string): Promise<ProjectSummary[]> {
  const { header, member } = (await readProjectHeader(store, id, account)) ?? {};
  if (!header || !member) return [];
  const { name, forkedFrom } = header.project;
  return [{ id, name, head, role: member.role, since: member.since, updatedAt, forkedFrom }];
}

/** The projects that the caller can enter, the most recently changed first. */
export async function listProjects(store: Store, { account, project }: Identity): Promise<ProjectSummary[]> {
  const streams = project === null ? await store.streams("project") : [(await store.stream(project)) ?? []].flat();
  const summaries = await Promise.all(streams.map((stream) => summarize(store, stream, account)));
  return summaries.flat().sort((a, b) => b.updatedAt.localeCompare(a.updatedAt));
}

/** The account's member record, if it may read the project now. */
export async function readerOf(store: Store, project: string, account: string): Promise<Member | undefined> {
  const member = (await readProjectHeader(store, project, account))?.member;
  return member && !checkMayRead(member) ? member : undefined;
}
