import { randomUUID } from "node:crypto";
import { create, link } from "./drafts.ts";

export const secretOf = ({ url }) => url.split("/").at(-2);

/** Publishes a new one-page site. */
export async function publishPage(world, project = world.id, terms = {}) {
  const node = randomUUID();
  await world.propose([create(node, { kind: "page", title: "Launch", text: "# Published words" })], { project });
  return world.admin.publications.create(project, { node, ...terms });
}

/** Posts as a guest's page does. */
export async function commentOn({ url, version }, comment = {}) {
  const body = JSON.stringify({ name: "Client", version, text: "A guest's remark", ...comment });
  const response = await fetch(`${url}comments`, { method: "POST", body, headers: { origin: "null" } });
  return { status: response.status, ...(await response.json()) };
}

/** The drafts of a deck with these slides, whose ids are `slide1` and so on. */
export const deckOf = (title, ...slides) => [
  create("deck", { kind: "deck", title }),
  ...slides.flatMap((fields, index) => [
    create(`slide${index + 1}`, { kind: "slide", x: 500 * (index + 1), ...fields }),
    link("deck", `slide${index + 1}`, "grouping"),
  ]),
];
