import { randomBytes } from "node:crypto";
import { sha256 } from "../../../events/chain.ts";
import type { Store } from "../../../events/store.ts";
import { ADMINISTRATOR } from "../../../schema/member.ts";
import { Refused, unauthenticated } from "../../../schema/refusal.ts";

/** The holder of a token. Their permissions in a project are in that project's log. */
export interface Identity {
  account: string;
  /** The only project that the token reaches, or null for all of the account's. */
  project: string | null;
  /** For a user of an embedding host: what the host says of them now, which overrides what their account recorded. */
  hostUser?: { name: string; createsProjects: boolean; administers: boolean };
}

export const ADMIN_IDENTITY: Identity = { account: ADMINISTRATOR.actor, project: null };

/** Only the hash is kept. A token is 256 random bits, so a slow hash would add nothing. */
export async function issueToken(store: Store, identity: Identity): Promise<string> {
  const token = `pt_${randomBytes(32).toString("base64url")}`;
  await store.addToken({ hash: sha256(token), ...identity });
  return token;
}

export const isIssuedToken = (token: string): boolean => /^pt_[\w-]{43}$/.test(token);

type Identify = (token: string | undefined) => Promise<Identity>;

/** A configured administrator's token replaces the stored one for as long as it is set. */
export function identifier(store: Store, adminToken: string | undefined): Identify {
  const adminHash = adminToken && sha256(adminToken);
  return async (token) => {
    if (!token)
      throw new Refused(unauthenticated("No token was sent. Use an invitation link, or send a bearer token."));
    const hash = sha256(token);
    if (hash === adminHash) return ADMIN_IDENTITY;
    const record = await store.token(hash);
    if (!record || (adminHash && record.account === ADMINISTRATOR.actor)) {
      throw new Refused(unauthenticated("This token is unknown or has been revoked."));
    }
    return { account: record.account, project: record.project };
  };
}
