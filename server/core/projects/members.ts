import { checkTerms, deriveNarrowing, grantOf, memberOf } from "../../../projections/rules/grants.ts";
import type { Invitation, Invited, Terms } from "../../../schema/api.ts";
import { type Account, ADMINISTRATOR, type Grant } from "../../../schema/member.ts";
import { forbidden, notFound, Refused } from "../../../schema/refusal.ts";
import { closeAccount, createAccount } from "../accounts/accounts.ts";
import { ADMIN_IDENTITY, issueToken } from "../accounts/tokens.ts";
import type { Bridge } from "../bridge/bridge.ts";
import type { Seat } from "../bridge/session.ts";
import { listProjects } from "./directory.ts";

function demandSound(terms: Terms): void {
  const refusal = checkTerms(terms);
  if (refusal) throw new Refused(refusal);
}

function demandOrdinary(actor: string): void {
  if (actor !== ADMINISTRATOR.actor) return;
  throw new Refused(forbidden("The administrator is an owner of every project, and that cannot be changed."));
}

/** Gives an account these terms, whether or not it is a member yet, and returns the grant that it really gets. */
export async function setMember(
  seat: Seat,
  { id: actor, name, kind }: Account,
  { role, grant: asked }: Terms,
): Promise<Grant> {
  demandOrdinary(actor);
  demandSound({ role, grant: asked });
  let grant: Partial<Grant> | undefined;
  await seat.perform((canvas, giver) => {
    grant = deriveNarrowing(canvas, giver, asked);
    const terms = { actor, role, ...(grant && { grant }) };
    const isMember = canvas.members.has(actor) && memberOf(canvas, actor);
    return {
      events: [
        isMember ? { type: "member.updated", data: terms } : { type: "member.added", data: { ...terms, name, kind } },
      ],
    };
  });
  return grantOf({ role, grant });
}

/** Makes an account whose token reaches this project only. */
export async function invite({ store }: Bridge, seat: Seat, { name, kind, ...terms }: Invitation): Promise<Invited> {
  seat.demand("member.added");
  demandSound(terms);
  const account = await createAccount(store, seat.actor, { name, kind, createsProjects: false });
  const token = await issueToken(store, { account: account.id, project: seat.room.id });
  return { actor: account.id, token, grant: await setMember(seat, account, terms) };
}

/** The token goes too, so it stays dead if the account is ever added again. */
export async function revoke({ store }: Bridge, seat: Seat, actor: string): Promise<void> {
  seat.demand("member.removed");
  demandOrdinary(actor);
  if (!seat.canvas.members.has(actor)) throw new Refused(notFound(`"${actor}" is not a member of this project.`));
  if (!seat.canvas.members.get(actor)?.removed) {
    await seat.perform(() => ({ events: [{ type: "member.removed", data: { actor } }] }));
  }
  await store.removeTokens(actor, seat.room.id);
}

export async function revokeEverywhere(bridge: Bridge, account: string): Promise<void> {
  await closeAccount(bridge.store, ADMIN_IDENTITY.account, account);
  for (const { id } of await listProjects(bridge.store, { account, project: null })) {
    await bridge.visit(ADMIN_IDENTITY, id, (seat) => revoke(bridge, seat, account));
  }
}
