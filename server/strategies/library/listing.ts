import { asksForVideo, searchStrategies, withRemedy } from "../../../projections/strategies/retrieval.ts";
import {
  allEvidence,
  counts,
  entryOf,
  evidenceFor,
  recordOf,
  strategiesOf,
  tallyOf,
  type VisibleLibrary,
  wilson,
} from "../../../projections/strategies/statistics.ts";
import type { StrategyDetail, StrategyListing } from "../../../schema/library-api.ts";
import { conflict, notFound, Refused } from "../../../schema/refusal.ts";
import type { Dependency, Strategy } from "../../../schema/strategy.ts";
import type { AgentServices } from "../../agents/session/run-session.ts";
import { CHECK_NAMES } from "../checks/checks.ts";
import { comfyOf } from "../comfyui/client.ts";

export type StrategyServices = Pick<AgentServices, "registry" | "settings">;

/** The dependencies that this server does not meet. ComfyUI's are held against what it last said of itself. */
export function lacksOf({ dependencies }: Strategy, { registry, settings }: StrategyServices): Dependency[] {
  const info = comfyOf(settings)?.known;
  const hasModel = (file: string): boolean =>
    dependencies.some(({ name }) => info?.get(name)?.inputs.some(({ choices }) => choices?.includes(file)));
  const has: Record<Dependency["kind"], (name: string) => boolean> = {
    tool: (name) => registry.tools.has(name),
    script: (name) => registry.scripts.has(name),
    check: (name) => CHECK_NAMES.includes(name),
    "comfy-node": (name) => info?.has(name) ?? true,
    "comfy-model": (name) => !info || hasModel(name),
  };
  return dependencies.filter(({ kind, name }) => !has[kind](name));
}

export function strategyIn(shelf: VisibleLibrary, id: string): Strategy {
  const entry = entryOf(shelf, id);
  if (!entry) throw new Refused(notFound(`There is no strategy "${id}". \`pentimento strategies\` lists them.`));
  return entry.strategy;
}

/** A suspended strategy can still be run by name, which is how it earns its way back. */
export function strategyToRun(shelf: VisibleLibrary, id: string): Strategy {
  const strategy = strategyIn(shelf, id);
  if (shelf.some(({ revoked }) => revoked.has(id))) throw new Refused(conflict(`"${strategy.name}" has been revoked.`));
  return strategy;
}

export function listingOf(shelf: VisibleLibrary, strategy: Strategy, around: StrategyServices): StrategyListing {
  const { id, family, name, description, effects, slots } = strategy;
  const streams = shelf.filter(({ entries }) => entries.has(id)).map(({ stream }) => stream);
  const lacks = lacksOf(strategy, around);
  return {
    id,
    name,
    description,
    family,
    effects,
    slots,
    ...recordOf(shelf, id),
    isScript: strategy.steps.length === 0,
    streams,
    lacks,
  };
}

/** The best strategies for a request. Those that can run here come first. */
export function retrieve(
  shelf: VisibleLibrary,
  request: string,
  limit: number,
  around: StrategyServices,
): StrategyListing[] {
  const isVideo = asksForVideo(request);
  // A request for a video also needs a picture to begin from, whose strategy would rank far below those for video.
  const kinds = isVideo ? [true, false] : [undefined];
  const found = kinds.flatMap((video) =>
    searchStrategies(
      shelf,
      request,
      limit,
      ({ effects }) => video === undefined || video === (effects.makes === "video"),
    ),
  );
  return found
    .map((strategy) => ({
      ...listingOf(shelf, strategy, around),
      ...(isVideo && strategy.effects.makes === "image" && { part: true as const }),
    }))
    .sort((a, b) => Math.sign(a.lacks.length) - Math.sign(b.lacks.length));
}

export function detailOf(shelf: VisibleLibrary, id: string, around: StrategyServices): StrategyDetail {
  const strategy = strategyIn(shelf, id);
  let [successes, uses] = [0, 0];
  const evidence = evidenceFor(shelf, id).map((attempt) => {
    if (counts(attempt)) uses++;
    if (counts(attempt) && attempt.verdict === "pass") successes++;
    return { ...withRemedy(shelf, attempt), reliability: wilson(successes, uses) };
  });
  const variants = strategiesOf(shelf).filter((other) => other.family === strategy.family && other.id !== id);
  return {
    ...listingOf(shelf, strategy, around),
    strategy,
    evidence,
    variants: variants.map((variant) => listingOf(shelf, variant, around)),
    familyTally: tallyOf(allEvidence(shelf).filter(({ family }) => family === strategy.family)),
  };
}
