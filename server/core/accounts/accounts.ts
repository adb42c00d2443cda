import { randomBytes } from "node:crypto";
import { readEvents } from "../../../events/read.ts";
import { StaleHead, type Store } from "../../../events/store.ts";
import { beginStream, extendStream } from "../../../events/streams.ts";
import { fold } from "../../../projections/canvas/fold.ts";
import { checkRules } from "../../../projections/rules/rules.ts";
import type { DataOf, Payload } from "../../../schema/events.ts";
import { type Account, ADMINISTRATOR } from "../../../schema/member.ts";
import { forbidden, notFound, Refused } from "../../../schema/refusal.ts";
import type { Identity } from "./tokens.ts";

/**
 * Ids are short because every event carries its actor's id, and hexadecimal so that none looks like a command-line
 * flag.
 */
export const newStreamId = (prefix: "a" | "i" | "p"): string => `${prefix}${randomBytes(8).toString("hex")}`;

export async function createAccount(store: Store, actor: string, profile: DataOf<"account.created">): Promise<Account> {
  const id = newStreamId("a");
  await beginStream(store, { id, kind: "account", actor, payloads: [{ type: "account.created", data: profile }] });
  return { id, ...profile };
}

export async function findAccount(store: Store, id: string): Promise<Account | undefined> {
  if (id === ADMINISTRATOR.actor) return { id, name: ADMINISTRATOR.name, kind: "human", createsProjects: true };
  if ((await store.stream(id))?.kind !== "account") return undefined;
  let account: Account | undefined;
  for (const { type, data } of await readEvents(store, id)) {
    if (type === "account.created") account = { id, ...data };
    if (type === "account.closed") account = undefined;
  }
  return account;
}

export async function accountOf(store: Store, id: string): Promise<Account> {
  const account = await findAccount(store, id);
  if (!account) throw new Refused(notFound(`There is no account "${id}".`));
  return account;
}

export async function listAccounts(store: Store): Promise<Account[]> {
  const accounts = await Promise.all((await store.streams("account")).map(({ id }) => findAccount(store, id)));
  return accounts.filter((account) => account !== undefined).filter(({ id }) => id !== ADMINISTRATOR.actor);
}

/** Appends personal data (a memory, or consent) to the account's stream. It must never enter a project's log. */
export async function recordInAccount(
  store: Store,
  account: string,
  change: Extract<Payload, { type: "memory.saved" | "memory.forgotten" | "account.consented" }>,
  author = account,
): Promise<void> {
  const stream = await store.stream(account);
  const refusal = checkRules(fold(await readEvents(store, account, 0, stream?.head ?? 0)), change);
  if (refusal) throw new Refused(refusal);
  try {
    // The administrator has no stream until there is something to keep in it.
    if (stream) await extendStream(store, stream, author, [change]);
    else await beginStream(store, { id: account, kind: "account", actor: author, payloads: [change] });
  } catch (error) {
    if (stream ? !(error instanceof StaleHead) : !(await store.stream(account))) throw error;
    await recordInAccount(store, account, change, author);
  }
}

/** Whether the account has consented to training. The default is no, and closing the account withdraws consent. */
export async function hasConsented(store: Store, account: string): Promise<boolean> {
  const events = await readEvents(store, account);
  const latest = events.findLast(({ type }) => type === "account.consented" || type === "account.closed");
  return latest?.type === "account.consented" && latest.data.training;
}

export async function closeAccount(store: Store, actor: string, id: string): Promise<void> {
  const stream = await store.stream(id);
  if (stream?.kind !== "account" || id === ADMINISTRATOR.actor)
    throw new Refused(notFound(`There is no account "${id}".`));
  await store.removeTokens(id);
  await extendStream(store, stream, actor, [{ type: "account.closed", data: {} }]).catch((error) =>
    error instanceof StaleHead ? closeAccount(store, actor, id) : Promise.reject(error),
  );
}

export const administers = ({ account, hostUser }: Identity): boolean =>
  account === ADMINISTRATOR.actor || hostUser?.administers === true;

export function assertAdministrator(identity: Identity, does = "manages accounts"): void {
  if (!administers(identity)) throw new Refused(forbidden(`Only the administrator ${does}.`));
}

/** The caller's account, if it may create, import and fork projects. */
export async function creatorOf(store: Store, identity: Identity): Promise<Account> {
  const account = identity.project === null ? await findAccount(store, identity.account) : undefined;
  const { name, createsProjects } = identity.hostUser ?? account ?? {};
  if (account && name && createsProjects) return { ...account, name, createsProjects };
  throw new Refused(forbidden("This token cannot create projects. Ask the administrator for an account that can."));
}
