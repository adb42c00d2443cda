import type { Command } from "commander";
import type { Api, PublicationListing } from "../../client/sdk/index.ts";
import { jsonOption, printable, printJson, printList } from "./output.ts";
import { wholeNumber } from "./settings.ts";

const EXPIRY = "end the link at this time, such as 2030-01-31T17:00:00Z";

function printLink(listing: PublicationListing, json: boolean): void {
  for (const { detail } of listing.warnings ?? []) console.error(`Warning: ${printable(detail)}`);
  if (json) printJson(listing);
  else console.log(listing.url);
}

const reviewIn = ({ verdicts, comments }: PublicationListing): string =>
  verdicts.map(({ guest, verdict }) => `${guest}: ${verdict}`).join(", ") || (comments ? "open" : "-");

export function addPublishingCommands(program: Command, api: () => Api): void {
  program
    .command("publish <project> <node>")
    .description("publish a deck, a site, a film or a picture, and print its link")
    .option("--title <title>", "the title that visitors and chat apps see (default: the node's)")
    .option("--comments", "ask for a review: guests may comment, approve and ask for changes")
    .option("--downloads", "offer the work as a file")
    .option("--expires <time>", EXPIRY)
    .option("--at <seq>", "as it was after this event (default: the latest)", wholeNumber)
    .option("--json", "print the whole publication")
    .action(async (project, node, { at: version, expires: expiresAt, json, ...terms }) =>
      printLink(await api().publications.create(project, { node, version, expiresAt, ...terms }), json),
    );

  program
    .command("publications <project>")
    .description("list a project's published links")
    .addOption(jsonOption())
    .action(async (project, { json }) =>
      printList(await api().publications.list(project), json, ["ID", "STATUS", "LINK", "REVIEW", "TITLE"], (each) => [
        each.id,
        each.isOutdated ? "outdated" : each.status,
        each.url ?? "-",
        reviewIn(each),
        each.title,
      ]),
    );

  program
    .command("republish <project> <publication>")
    .description("show the latest version under the same link; with options, change only what they name")
    .option("--latest", "show the latest version as well")
    .option("--at <seq>", "show the version after this event", wholeNumber)
    .option("--node <id>", "show another node")
    .option("--title <title>", "the title that visitors and chat apps see")
    .option("--comments", "take comments")
    .option("--no-comments", "take none, and hide those that were made")
    .option("--downloads", "offer the work as a file")
    .option("--no-downloads", "offer no file")
    .option("--expires <time>", `${EXPIRY}, or never`)
    .option("--json", "print the whole publication")
    .action(async (project, id, { json, ...options }) => {
      const { latest = Object.keys(options).length === 0, at, expires, ...terms } = options;
      const change = {
        ...terms,
        version: at ?? (latest ? "latest" : undefined),
        expiresAt: expires === "never" ? null : expires,
      };
      printLink(await api().publications.update(project, id, change), json);
    });

  program
    .command("unpublish <project> <publication>")
    .description("revoke a published link for good")
    .action((project, id) => api().publications.revoke(project, id));
}
