import { expect } from "vitest";
import { testCard } from "../../server/strategies/practice/test-cards.ts";
import { create } from "./drafts.ts";
import { settled } from "./runs.ts";

/** A node with these bytes, or with the test card that has its id as the seed. */
export async function addPicture({ admin, propose, id: main }, id, bytes = undefined, project = main) {
  const { hash } = await admin.upload(project, bytes ?? (await testCard(id)), `${id}.png`);
  expect(await propose([create(id, { kind: "image", title: id, outputs: [hash] })], { project })).toMatchObject({
    accepted: true,
  });
  return id;
}

export const solve = async (world, { project = world.id, ...request }) =>
  settled(world, await world.admin.startRun(project, { request: "Do it", ...request }), project);

export const want = (capability, terms = {}) => ({ capability, with: terms });

/** Has the planner meet these wants on a new picture. */
export async function meet(world, card, wants, { seed = 1, attempts = 20, ...more } = {}) {
  const nodes = [await addPicture(world, card, undefined, more.project)];
  return solve(world, { nodes, input: { wants, seed, attempts }, ...more });
}

export const failuresOf = ({ feedback }) => feedback.filter(({ verdict }) => verdict === "fail").length;

/** The strategies that are not built in. */
export const learned = async (api, view) =>
  (await api.library.strategies(view)).strategies.filter(({ streams }) => !streams.includes("built-in"));
