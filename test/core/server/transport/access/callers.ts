import { create } from "../../../../support/drafts.ts";
import { commentOn, publishPage, secretOf } from "../../../../support/publishing.ts";
import { ADMIN_TOKEN } from "../../../../support/server.ts";

/**
 * Who a row lets in. `revoked` was an owner of the project. `foreign` owns another project by invitation, and `account`
 * may create projects but is not in this one. `holder` sends the secret of a published link as a token, and `guest` that
 * of a review link through which they have commented.
 */
export const ADMIN = ["admin"];
export const OWNER = ["owner", ...ADMIN];
export const EDITOR = ["editor", ...OWNER];
export const COMMENTER = ["commenter", ...EDITOR];
export const MEMBER = ["viewer", ...COMMENTER];
export const CREATOR = ["account", ...ADMIN];
export const ANY_TOKEN = ["foreign", "account", ...MEMBER];
export const ANYONE = ["none", "unknown", "holder", "guest", "revoked", ...ANY_TOKEN];
export const NOBODY = [];

/** A new project with one node, and a token for each kind of caller. `only` spares the others' invitations. */
export async function callersOf(world, only = ANYONE) {
  const { admin } = world;
  const { id } = await admin.createProject("Guarded");
  await world.propose([create("note", { text: "The project's words" })], { project: id });
  const invite = async (role, project = id) => (await world.invite({ project, role })).token;
  const makers = {
    none: () => "",
    unknown: () => "pt_never-issued",
    holder: async () => secretOf(await publishPage(world, id)),
    async guest() {
      const publication = await publishPage(world, id, { comments: true });
      await commentOn(publication);
      return secretOf(publication);
    },
    async revoked() {
      const { actor, token } = await world.invite({ project: id, role: "owner" });
      await admin.revoke(id, actor);
      return token;
    },
    foreign: () => invite("owner", world.id),
    account: async () => (await admin.createAccount({ name: "Outsider" })).token,
    admin: () => ADMIN_TOKEN,
  };
  const tokens = {};
  for (const caller of only) tokens[caller] = await (makers[caller] ?? invite)(caller);
  return { id, tokens };
}

export const hasToken = (caller) => ANY_TOKEN.includes(caller);
