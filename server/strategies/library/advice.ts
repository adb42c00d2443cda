import { libraryModeOf } from "../../../projections/canvas/runs.ts";
import { isRequired } from "../../../projections/strategies/binding.ts";
import { searchFailures } from "../../../projections/strategies/retrieval.ts";
import type { VisibleLibrary } from "../../../projections/strategies/statistics.ts";
import { clip } from "../../../projections/values/excerpt.ts";
import type { FailureListing, StrategyListing } from "../../../schema/library-api.ts";
import type { RunSession } from "../../agents/session/run-session.ts";
import { retrieve } from "./listing.ts";

/** How the library is shown to agents. */

/** A run's results are for all of its project's members, so it draws on no other project. */
export const visibleLibraryOf = (session: RunSession): Promise<VisibleLibrary> =>
  session.services.library.shelf([session.project]);

const briefOf = ({ id, name, description, slots, effects, part, tier, uses, successes, lacks }: StrategyListing) => ({
  strategy: id,
  name,
  description: clip(description, 300),
  makes: part ? "an image, to go before a video strategy" : effects.makes,
  slots: Object.fromEntries(
    slots.map((slot) => [slot.name, `${slot.type}${slot.many ? " list" : ""}${isRequired(slot) ? "" : ", optional"}`]),
  ),
  record: `${tier}, passed ${successes} of ${uses}`,
  lacks: lacks.length > 0 ? lacks.slice(0, 5).map(({ name }) => name) : undefined,
});

export const warningOf = ({ failure, detail, fixedBy }: FailureListing) => ({
  failed: failure?.cause ?? "A person ruled that it did not do what was asked.",
  evidence: detail && clip(detail.seen, 300),
  remedy: fixedBy ? `Strategy ${fixedBy.id} (${fixedBy.name}) passed in its place.` : failure?.remedy,
});

export async function adviceOn(session: RunSession, request: string, limit: number) {
  const shelf = await visibleLibraryOf(session);
  return {
    strategies: retrieve(shelf, request, limit, session.services).map(briefOf),
    failures: searchFailures(shelf, request, limit).map(warningOf),
  };
}

/** What a model is told before it begins. The most useful comes last, which is what stays when room is short. */
export async function precedentsFor(session: RunSession): Promise<unknown[]> {
  if (libraryModeOf(session.canvas, session.id) === "off") return [];
  const { strategies, failures } = await adviceOn(session, session.run.request, 3);
  return [...failures, ...strategies.filter(({ lacks }) => !lacks).reverse()];
}
