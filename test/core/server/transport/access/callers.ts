import { create } from "../../../../support/drafts.ts";
import { commentOn, publishPage, secretOf } from "../../../../support/publishing.ts";
import { ADMIN_TOKEN } from "../../../../support/server.ts";

/**
 * Who a row lets in. `revoked` was an owner of the project. `foreign` owns another project by invitation, and `account`
 * may create projects but is not in this one. `holder` sends the secret of a published link as a token, and `guest` that
 * of a review link through which they have commented. `historian` is a viewer with `grant.history`. `reader` and `author`
 * may create projects, and are a viewer and an editor here.
 */
export const ADMIN = ["admin"];
export const OWNER = ["owner", ...ADMIN];
export const EDITOR = ["editor", "author", ...OWNER];
export const COMMENTER = ["commenter", ...EDITOR];
export const WITH_HISTORY = ["historian", ...EDITOR];
export const MEMBER = ["viewer", "reader", "historian", ...COMMENTER];
export const CREATOR = ["account", "reader", "author", ...ADMIN];
export const ANY_TOKEN = ["foreign", "account", ...MEMBER];
export const ANYONE = ["none", "unknown", "holder", "guest", "revoked", ...ANY_TOKEN];
export const NOBODY = [];

/** These callers have all that a plain member of the role has, so a slow check that lets that one in is not repeated. */
export const PLAIN_ROLE = { historian: "viewer", reader: "viewer", author: "editor" };

/** A new project with one node, and a token for each kind of caller. `only` spares the others' invitations. */
export async function callersOf(world, only = ANYONE) {
  const { id } = await world.admin.createProject("Guarded");
  const tokens = await tokensFor(world, id, only);
  await world.propose([create("note", { text: "The project's words" })], { project: id });
  return { id, tokens };
}

/** `other` is the project that `foreign` owns. */
export async function tokensFor(world, id, only = ANYONE, other = world.id) {
  const { admin } = world;
  async function enrol(role) {
    const account = await admin.createAccount({ name: "Colleague" });
    await admin.setMember(id, account.id, { role });
    return account.token;
  }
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
    foreign: () => invite("owner", other),
    historian: async () => (await world.invite({ project: id, role: "viewer", grant: { history: true } })).token,
    reader: () => enrol("viewer"),
    author: () => enrol("editor"),
    account: async () => (await admin.createAccount({ name: "Outsider" })).token,
    admin: () => ADMIN_TOKEN,
  };
  const tokens = {};
  for (const caller of only) tokens[caller] = await (makers[caller] ?? invite)(caller);
  return tokens;
}

export const hasToken = (caller) => ANY_TOKEN.includes(caller);
