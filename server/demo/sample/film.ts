import { randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { connect } from "../../../projections/editing/commands.ts";
import type { Point } from "../../../projections/values/geometry.ts";
import type { DataOf, Draft } from "../../../schema/events.ts";
import type { AssetFiles } from "../../core/assets/files.ts";
import { upload } from "../../core/assets/upload.ts";
import type { ProjectSession } from "../../core/bridge/session.ts";
import { PACKAGE_ROOT } from "../../platform/package.ts";

/** Read from the source, since `dist` has only code. The video is kept as it was rendered, so this needs no ffmpeg. */
const FOLDER = join(PACKAGE_ROOT, "server/demo/sample/film");

const FILM = "drama";
const SHOTS = 9;
const SCREEN = { width: 768, height: 432 };
const CARD = { width: 200, height: 128 };
const GAP = 24;
const COLUMNS = 4;

/** Adds a short film below and to the right of the point, beside its script, its drawings and the page of each shot. */
export async function addFilm(files: AssetFiles, session: ProjectSession, { x, y }: Point): Promise<void> {
  const stored = async (name: string) => ({
    outputs: [(await upload(files, session, [await readFile(join(FOLDER, name))], name)).hash],
  });
  const note = async (name: string) => ({ kind: "text" as const, text: await readFile(join(FOLDER, name), "utf8") });
  const sources: Pick<DataOf<"node.created">, "id" | "kind" | "title" | "text" | "outputs">[] = [
    { id: "drama-script", title: "Script", ...(await note("script.md")) },
    { id: "drama-set", kind: "file", title: "set.js", ...(await stored("set.js")) },
  ];
  for (let shot = 1; shot <= SHOTS; shot++)
    sources.push({ id: `drama-${shot}`, title: `Shot ${shot} (source)`, ...(await note(`shot-${shot}.html`)) });
  const film = { id: FILM, title: "The Last Cell (made by a model)", ...(await stored("the-last-cell.mp4")) };
  const boxOf = (index: number) => ({
    x: x + SCREEN.width + 2 * GAP + (index % COLUMNS) * (CARD.width + GAP),
    y: y + Math.floor(index / COLUMNS) * (CARD.height + GAP),
    ...CARD,
  });
  const events: Draft[] = [
    { type: "node.created", data: { ...film, kind: "video", x, y, ...SCREEN } },
    ...sources.map((source, index): Draft => ({ type: "node.created", data: { ...source, ...boxOf(index) } })),
    ...sources.map(({ id }) => connect(randomUUID(), id, FILM, "reference")),
  ];
  await session.commit(() => ({ events, intent: "Add a film that a model made" }));
}
