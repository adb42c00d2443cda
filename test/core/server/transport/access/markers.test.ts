import { expect, test } from "vitest";
import { OF_SECRET, OF_SLIP, OFF_CANVAS, ON_CANVAS, PUBLISHED, serveMarked } from "../../../../support/markers.ts";
import { call, say } from "../../../../support/model.ts";
import { ADMIN_TOKEN } from "../../../../support/server.ts";
import { ANYONE, MEMBER, tokensFor } from "./callers.ts";
import { markersFoundBy } from "./every-door.ts";

const isRead = ({ method, target }) => method === "GET" || /\/(stream|datasets)/.test(target);
const doorsTo = (found, places) =>
  Object.fromEntries(Object.entries(found).filter(([place]) => places.includes(place)));
/** The demo's agents would go on writing through the rest of the test. */
const isNotDemo = ({ target }) => !target.includes("/demos");
const isWithoutLink = (request) => isNotDemo(request) && !request.target.startsWith("/p/");

test("outsiders find no marker, a link's holder only what is published, and a new viewer or commenter only the canvas", {
  timeout: 180_000,
}, async () => {
  const world = await serveMarked();
  const [outsiders, newcomers] = [
    ANYONE.filter((caller) => ![...MEMBER, "holder", "guest"].includes(caller)),
    ["reader", "commenter"],
  ];
  const other = await world.admin.createProject("Other");
  const tokens = await tokensFor(world, world.id, [...outsiders, ...newcomers], other.id);
  // A later run's results list what came before.
  await world.perform([call("list_files"), call("search_strategies", { request: "lighthouse" }), say("Done")]);

  for (const caller of outsiders)
    expect(await markersFoundBy(world, tokens[caller], isWithoutLink), caller).toEqual({});
  expect(Object.keys(await markersFoundBy(world, world.ids.secret[0], isNotDemo)).sort()).toEqual(PUBLISHED);
  for (const caller of newcomers) {
    const found = await markersFoundBy(world, tokens[caller], isWithoutLink);
    expect(doorsTo(found, OFF_CANVAS), caller).toEqual({});
    expect(Object.keys(found).sort(), caller).toEqual(ON_CANVAS.toSorted());
  }
});

test("the administrator finds every marker, and after an erasure none of the erased ones", {
  timeout: 180_000,
}, async () => {
  const world = await serveMarked();
  const erased = [...OF_SECRET, ...OF_SLIP];
  const all = [...ON_CANVAS, ...OFF_CANVAS].sort();
  expect(Object.keys(await markersFoundBy(world, ADMIN_TOKEN, isRead)).sort()).toEqual(all);

  await world.admin.erase(world.id, { node: "secret" });
  await world.admin.erase(world.id, { comment: "slip" });

  const found = await markersFoundBy(world, ADMIN_TOKEN, isRead);
  expect(doorsTo(found, erased)).toEqual({});
  expect(Object.keys(found).sort()).toEqual(all.filter((place) => !erased.includes(place)));
});
