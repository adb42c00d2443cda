import { createReadStream } from "node:fs";
import { access, constants, rename, rm, stat } from "node:fs/promises";
import { Readable } from "node:stream";
import type { Command } from "commander";
import type { Api } from "../../client/sdk/index.ts";
import { counted } from "../../projections/values/excerpt.ts";
import type { Erasure } from "../../schema/erasure.ts";
import { printJson, printTable, save } from "./output.ts";

function printErasure({ events, files, stopped, quotedIn, forks }: Erasure): void {
  printTable([
    [
      events > 0
        ? `Erased from ${counted(events, "event")}, with ${counted(files.length, "file")}.`
        : "It was already erased.",
    ],
    ...stopped.map((run) => [`Stopped run ${run}.`]),
    ...quotedIn.map(({ node, comment }) => [
      `${node ? `Node ${node}` : `Comment ${comment}`} shares some of its words or files.`,
    ]),
    ...forks.map(({ id, name, owners }) => [
      `Project ${id}${name ? ` (${name})` : ""} still holds it. Owners: ${owners.join(", ") || "none"}.`,
    ]),
  ]);
}

/** The commands that archive, import, delete and erase. */
export function addArchiveCommands(program: Command, api: () => Api): void {
  program
    .command("archive <project> <file>")
    .description("write a project, with its whole history and its files, to a tar file")
    .action(async (project, file) => {
      const archive = await api().request("GET", ["projects", project, "archive"]);
      const partial = `${file}.partial`;
      await save(archive, partial).catch(async (cause) => {
        await rm(partial, { force: true });
        throw new Error(`The archive broke off (${cause.message}). If the server did it, its log says why.`, { cause });
      });
      await rename(partial, file);
    });

  program
    .command("unarchive <file>")
    .description("verify an archive, create a project from it and print its id")
    .option("--name <name>", "the project's name (default: the one that it had)")
    .action(async (path, { name }) => {
      // A file that fails while it is being sent looks like a server that does not answer.
      await access(path, constants.R_OK);
      if ((await stat(path)).isDirectory()) throw new Error(`${path} is a folder. Give a file that \`archive\` wrote.`);
      const file = Readable.toWeb(createReadStream(path)) as ReadableStream;
      console.log((await (await api().request("POST", ["archives"], { file, query: { name } })).json()).id);
    });

  program
    .command("delete <project>")
    .description("delete a project, its history and its files for good")
    .requiredOption("--yes", "confirm that it cannot be undone")
    .action((project) => api().deleteProject(project));

  program
    .command("erase <hash>")
    .description("erase a file for good from every project, as the administrator, and print the projects that had it")
    .option("--project <project>", "only from this project, as one of its owners")
    .action(async (hash, { project }) => {
      if (project) await api().request("DELETE", ["projects", project, "assets", hash]);
      else console.log((await (await api().request("DELETE", ["assets", hash])).json()).projects.join("\n"));
    });

  for (const kind of ["node", "comment"]) {
    program
      .command(`erase-${kind} <project> <${kind}>`)
      .description(`erase a ${kind} from a project's whole history, as an owner, and print where it may remain`)
      .requiredOption("--yes", "confirm that it cannot be undone")
      .option("--json", "print the server's reply")
      .action(async (project, id, { json }) =>
        (json ? printJson : printErasure)(await api().erase(project, { [kind]: id })),
      );
  }
}
