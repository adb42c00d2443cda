import type { ProjectSummary } from "../../schema/api.ts";
import type { Draft, Payload } from "../../schema/events.ts";
import type { Account, Narrowing } from "../../schema/member.ts";
import type { Script } from "../agents/plugins/script.ts";
import type { AgentServices } from "../agents/session/services.ts";
import { newRunId } from "../agents/start.ts";
import { upload } from "../core/assets/upload.ts";
import type { ProjectSession } from "../core/bridge/session.ts";
import { createProject } from "../core/projects/lifecycle.ts";
import { designer } from "./designer.ts";
import { DAWN, DUSK, drawPoster, NIGHT, TIDE } from "./sample/poster.ts";
import { MOST_WORDS, writer } from "./writer.ts";

const BEAT_MS = 1_600;
const PICTURES = Object.entries({ Night: NIGHT, Dusk: DUSK, Tide: TIDE, Dawn: DAWN });

const BRIEF = `## Brief
Announce a **night market** on the old quay, every Friday in June.

- A sign, a ticket and a tagline, each of **${MOST_WORDS} words at most**
- Banners from my pictures`;

async function addBriefAndPictures({ files }: AgentServices, session: ProjectSession): Promise<void> {
  const brief = { id: "brief", kind: "text", x: 0, y: 130, width: 320, height: 220, text: BRIEF, color: "5" } as const;
  const events: Draft[] = [{ type: "node.created", data: brief }];
  for (const [index, [title, palette]] of PICTURES.entries()) {
    const { hash } = await upload(files, session, [await drawPoster(palette)], `${title}.png`);
    const box = { x: 1070 - (index % 2) * 250, y: Math.floor(index / 2) * 350, width: 220, height: 293 };
    events.push({ type: "node.created", data: { id: title, kind: "image", title, outputs: [hash], ...box } });
  }
  await session.commit(() => ({ events, intent: "Set out the brief and the pictures" }));
}

/**
 * A project with two scripted agents in it, which wait for a person to answer the first one's question. They are runs
 * like any other: the owner sponsors them, the bridge holds them to their grants, and a restart resumes them.
 */
export async function createDemo(services: AgentServices, owner: Account, beat = BEAT_MS): Promise<ProjectSummary> {
  const project = await createProject(services.store, owner, "Demo: two scripted agents");
  const runOf = ({ id: driver, name, description: request }: Script, nodes: string[], grant: Narrowing) =>
    ({ id: newRunId(), name, request, nodes, driver, input: { beat }, models: {}, role: "editor", grant }) as const;
  const pictures = PICTURES.map(([title]) => title);
  const runs = [
    runOf(designer, pictures, { tools: ["ask", "read_nodes", "transform_image", "render_markup"] }),
    runOf(writer, ["brief"], { tools: ["read_nodes", "create_nodes", "verify", "repair"], nodes: [] }),
  ];
  const head = await services.bridge.withSession({ account: owner.id, project: null }, project.id, async (session) => {
    await addBriefAndPictures(services, session);
    return session.commit(() => ({ events: runs.map((data): Payload => ({ type: "run.started", data })) }));
  });
  for (const { id } of runs) services.launch(project.id, id);
  return { ...project, head };
}
