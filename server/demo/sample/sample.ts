import { randomUUID } from "node:crypto";
import { nodeIn } from "../../../projections/canvas/graph.ts";
import { digestOf } from "../../../projections/canvas/readings.ts";
import { connect, select } from "../../../projections/editing/commands.ts";
import type { Relation } from "../../../schema/edge.ts";
import type { DataOf, Draft } from "../../../schema/events.ts";
import { ADMINISTRATOR } from "../../../schema/member.ts";
import type { AgentServices } from "../../agents/session/services.ts";
import { ADMIN_IDENTITY } from "../../core/accounts/tokens.ts";
import { upload } from "../../core/assets/upload.ts";
import type { ProjectSession } from "../../core/bridge/session.ts";
import { createProject } from "../../core/projects/lifecycle.ts";
import { addFilm } from "./film.ts";
import { lectureDrafts } from "./lecture.ts";
import { DUSK, drawPoster, NIGHT } from "./poster.ts";
import { addSite } from "./site.ts";
import { BRIEF, FIRST_TAGLINE, OUTLINE, PAGE, SLIDES, TAGLINE, WELCOME } from "./words.ts";

type Fields = Partial<DataOf<"node.created">>;

const node = (id: string, kind: DataOf<"node.created">["kind"], box: number[], fields: Fields): Draft => {
  const [x = 0, y = 0, width, height] = box;
  return { type: "node.created", data: { id, kind, x, y, width, height, ...fields } };
};
const link = (from: string, to: string, relation: Relation): Draft => connect(`${from}-${to}`, from, to, relation);

/** The whole sample is too large to read at once, so it opens on the night market, between two of its corners. */
const IN_FIRST_VIEW = { inFirstView: true };

async function addContent({ files }: AgentServices, session: ProjectSession): Promise<void> {
  const step = (intent: string, ...events: Draft[]): Promise<number> => session.commit(() => ({ events, intent }));
  const poster = async (name: string, palette: typeof DUSK): Promise<Fields> => ({
    title: name,
    outputs: [(await upload(files, session, [await drawPoster(palette)], `${name}.png`)).hash],
  });

  await step("Write the brief", node("brief", "text", [0, 410, 320, 210], { text: BRIEF }));
  await step(
    "Draw a poster",
    node("posters", "group", [410, 0, 590, 410], { title: "Poster", color: "6" }),
    node("dusk", "image", [440, 60, 240, 320], await poster("Dusk", DUSK)),
    link("posters", "dusk", "grouping"),
    link("brief", "dusk", "reference"),
  );
  await step(
    "Try it after dark",
    node("night", "image", [730, 60, 240, 320], await poster("Night", NIGHT)),
    link("posters", "night", "grouping"),
    link("dusk", "night", "lineage"),
  );
  await step("Choose a poster", ...select(session.canvas, "night"));
  await step(
    "Find a tagline",
    node("tagline", "text", [440, 490, 240, 90], { title: "Tagline", text: FIRST_TAGLINE, color: "3" }),
    link("brief", "tagline", "reference"),
  );
  await step(
    "Build the site",
    node("site", "page", [1100, 350, 400, 260], { title: "Site", text: PAGE }),
    link("tagline", "site", "dependency"),
  );
  await step(
    "Make slides for the stallholders",
    ...SLIDES.map((text, index) => node(`slide-${index}`, "slide", [410 + index * 380, 680, 320, 180], { text })),
    link("slide-0", "slide-1", "continuation"),
  );
  await step(
    "Plan the teaser",
    node("teaser", "video", [1100, 60, 400, 200], {
      title: "Teaser",
      status: "planned",
      prompt: "Ten seconds: the lanterns light up one by one, then the date.",
    }),
    link("night", "teaser", "dependency"),
  );
  await step(
    "Outline the story",
    node("outline", "text", [1180, 670, 320, 230], { title: "Outline", text: OUTLINE, params: IN_FIRST_VIEW }),
  );
  await step("Add a lecture that a model made", ...(await lectureDrafts(session.canvas, { x: 1600, y: 0 })));
  await addFilm(files, session, { x: 1740, y: 1040 });
  await step("Mark the first draft", { type: "checkpoint.created", data: { id: randomUUID(), name: "First draft" } });
  const digest = digestOf(nodeIn(session.canvas, "night"));
  const pin = { version: session.canvas.seq, digest, region: { x: 0.02, y: 0.76, width: 0.96, height: 0.22 } };
  const text = "A comment can point at a region. The date could go across these stalls.";
  await step("Review the poster", { type: "comment.added", data: { id: randomUUID(), node: "night", text, pin } });
  await addSite(files, session, { x: 0, y: 980 });
  await step("Sharpen the tagline", { type: "node.updated", data: { id: "tagline", text: TAGLINE } });
  await step(
    "Say where to start",
    node("welcome", "text", [0, 0, 360, 385], { text: WELCOME, color: "5", params: IN_FIRST_VIEW }),
  );
}

/** A small project with a history, made through the bridge like any other. Returns its id. */
export async function createSample(services: AgentServices): Promise<string> {
  const { actor, name, kind } = ADMINISTRATOR;
  const { id } = await createProject(
    services.store,
    { id: actor, name, kind, createsProjects: true },
    "Sample: night market",
  );
  await services.bridge.withSession(ADMIN_IDENTITY, id, (session) => addContent(services, session));
  return id;
}
