import { conflict, notFound, Refused } from "../../../schema/refusal.ts";
import { ADMIN_IDENTITY } from "../accounts/tokens.ts";
import type { Bridge } from "../bridge/bridge.ts";
import type { ProjectSession } from "../bridge/session.ts";
import type { AssetFiles } from "./files.ts";

/** Takes a file out of a project and its history. The log holds only its hash, so the chain is untouched. */
export async function eraseAsset(files: AssetFiles, session: ProjectSession, hash: string): Promise<void> {
  session.assertAllowed("asset.erased");
  if (!session.canvas.assets.has(hash)) throw new Refused(notFound("This project has no such asset."));
  await files.release([hash], () =>
    session.commit(({ assets }) => ({ events: assets.has(hash) ? [{ type: "asset.erased", data: { hash } }] : [] })),
  );
}

/** Returns the projects that had it. */
export async function eraseEverywhere(bridge: Bridge, files: AssetFiles, hash: string): Promise<string[]> {
  const holders = await bridge.store.holdersOf(hash);
  const imports = new Set((await bridge.store.streams("import")).map(({ id }) => id));
  const projects = holders.filter((id) => !imports.has(id));
  if (holders.length === 0) throw new Refused(notFound("No project has such an asset."));
  for (const project of projects)
    await bridge.withSession(ADMIN_IDENTITY, project, (session) => eraseAsset(files, session, hash));
  if (projects.length < holders.length) {
    throw new Refused(conflict("No project has it now, but an archive that is being imported does. Erase it again."));
  }
  return projects;
}
