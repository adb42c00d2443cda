import { Ban, RotateCcw, Share2 } from "lucide-react";
import type { ReactElement } from "react";
import { isRequired } from "../../../../projections/strategies/binding.ts";
import { counts } from "../../../../projections/strategies/statistics.ts";
import { titleOf } from "../../../../schema/capabilities.ts";
import { SHARED } from "../../../../schema/evidence.ts";
import type { StrategyDetail } from "../../../../schema/library-api.ts";
import { ask, confirmed } from "../../ui/ask.tsx";
import { Button } from "../../ui/Button.tsx";
import { messageOf } from "../../ui/notices.tsx";
import { Curve } from "./Curve.tsx";
import { useLibrary, useLibraryPage, writeScopeFor } from "./context.ts";
import { EvidenceTable, Figures } from "./Evidence.tsx";
import { FailureList } from "./Failures.tsx";
import { Graph } from "./Graph.tsx";
import { TierBadge } from "./TierBadge.tsx";

function Actions({ detail: { id, name, streams, revokedIn, tier } }: { detail: StrategyDetail }): ReactElement {
  const page = useLibraryPage();
  const { api, view, projects, change, nameOf } = page;
  const owned = projects.find((project) => project.role === "owner" && streams.includes(project.id));
  const home = view.project ?? (streams.includes(SHARED) ? SHARED : (streams[0] ?? SHARED));
  const scope = writeScopeFor(page, home);
  const reinstateScope = writeScopeFor(page, revokedIn[0] ?? home);
  async function share(project: string): Promise<void> {
    const detail =
      "Every project will see its name, description, steps and record. Its prompts, pictures and requests stay here.";
    if (await confirmed({ title: `Share "${name}"`, detail, action: "Share" })) await api.library.share(project, id);
  }
  async function revoke(): Promise<void> {
    const detail = `Runs and practice ${scope?.project ? `in ${nameOf(home)}` : "everywhere"} stop using it at once. Its evidence stays.`;
    const reason = await ask({
      title: `Revoke "${name}"`,
      detail,
      field: { label: "Why", optional: true },
      action: "Revoke",
      danger: true,
    });
    if (reason !== undefined) await api.library.revoke(id, { ...scope, reason: reason || undefined });
  }
  return (
    <>
      {owned && !view.until && (
        <Button icon={Share2} onClick={() => change(() => share(owned.id))}>
          {streams.includes(SHARED) ? "Share its latest record" : "Share"}
        </Button>
      )}
      {reinstateScope && (revokedIn.length > 0 || tier === "suspended") && (
        <Button icon={RotateCcw} onClick={() => change(() => api.library.reinstate(id, reinstateScope))}>
          {revokedIn.length > 0 ? "Reinstate" : "Try it again"}
        </Button>
      )}
      {scope && revokedIn.length === 0 && (
        <Button icon={Ban} onClick={() => change(revoke)}>
          Revoke
        </Button>
      )}
    </>
  );
}

export function Detail({ id }: { id: string }): ReactElement {
  const { show, nameOf } = useLibraryPage();
  const { value: detail, error } = useLibrary((library, view) => library.strategy(id, view), [id]);
  if (error || !detail) return <article className="muted">{error ? messageOf(error) : "Loading…"}</article>;
  const { strategy, evidence, variants, familyTally, lacks } = detail;
  const history = evidence.filter(counts).map(({ reliability }, index) => ({ x: index + 1, reliability }));
  const failures = evidence.filter(({ verdict, retracted }) => verdict === "fail" && !retracted);
  return (
    <article className="stack" aria-label={detail.name}>
      <div className="row wrap">
        <h2 className="grow">{detail.name}</h2>
        <Actions detail={detail} />
      </div>
      <div className="row wrap">
        <TierBadge record={detail} />
        {[...new Set(detail.effects.capabilities)].map((capability) => (
          <span key={capability} className="chip" data-tone="accent">
            {titleOf(capability)}
          </span>
        ))}
        <span className="muted small">
          {detail.streams.map(nameOf).join(", ")} · <code>{id}</code>
        </span>
      </div>
      <p className="muted library-prose">{detail.description}</p>
      {lacks.length > 0 && (
        <p className="problem">This server lacks {lacks.map(({ kind, name }) => `the ${kind} ${name}`).join(", ")}.</p>
      )}
      <Figures tally={detail} />
      <h3>Steps</h3>
      <Graph strategy={strategy} />
      <dl className="library-facts">
        <dt>Slots</dt>
        <dd>
          {strategy.slots
            .map((slot) => `${slot.name} (${slot.type}${isRequired(slot) ? "" : ", optional"})`)
            .join(", ") || "None"}
        </dd>
        <dt>Preconditions</dt>
        <dd>
          {strategy.preconditions
            .map(({ slot, measure, min = 0, max }) => `${measure} of ${slot} from ${min}${max ? ` to ${max}` : ""}`)
            .join(", ") || "Its nodes are ready"}
        </dd>
        <dt>Depends on</dt>
        <dd>{strategy.dependencies.map(({ name }) => name).join(", ")}</dd>
      </dl>
      {history.length > 0 && (
        <>
          <h3>Reliability over time</h3>
          <Curve
            data={[{ x: 0, reliability: 0 }, ...history]}
            across="Attempt"
            lines={{ reliability: "Reliability" }}
          />
        </>
      )}
      {failures.length > 0 && <h3>Failures</h3>}
      <FailureList failures={failures.toReversed().slice(0, 10)} />
      <h3 id="evidence">Evidence</h3>
      <EvidenceTable evidence={evidence} />
      {(variants.length > 0 || familyTally.uses > detail.uses) && (
        <>
          <h3>Variants</h3>
          <p className="muted">
            With any settings, this graph has passed {familyTally.successes} of {familyTally.uses} attempts.
          </p>
          <ul>
            {variants.map((variant) => (
              <li key={variant.id}>
                <button type="button" className="library-entry row" onClick={() => show(variant.id)}>
                  {variant.name} <TierBadge record={variant} />
                </button>
              </li>
            ))}
          </ul>
        </>
      )}
    </article>
  );
}
