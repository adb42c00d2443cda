import { type ReactElement, useDeferredValue, useState } from "react";
import type { FailureListing } from "../../../../schema/library-api.ts";
import { Problem } from "../../ui/Problem.tsx";
import { useLibrary, useLibraryPage } from "./context.ts";
import { RunLink } from "./Evidence.tsx";

export function FailureList({ failures }: { failures: FailureListing[] }): ReactElement {
  const { show } = useLibraryPage();
  return (
    <ul className="stack">
      {failures.map(({ fixedBy, ...attempt }) => (
        <li key={attempt.id} className="library-card">
          <dl className="library-facts">
            <dt>Cause</dt>
            <dd>{attempt.failure?.cause ?? "A person ruled that it did not do what was asked."}</dd>
            <dt>Evidence</dt>
            <dd>
              {attempt.detail?.seen}
              <p className="clipped">
                <RunLink attempt={attempt} />
              </p>
            </dd>
            <dt>Remedy</dt>
            <dd>
              {attempt.failure?.remedy ?? "None is known."}{" "}
              {fixedBy && (
                <button type="button" className="library-link" onClick={() => show(fixedBy.id)}>
                  See what passed in its place
                </button>
              )}
            </dd>
          </dl>
        </li>
      ))}
    </ul>
  );
}

export function Failures(): ReactElement {
  const [typed, setTyped] = useState("");
  const q = useDeferredValue(typed.trim());
  const { value: failures, error } = useLibrary((library, view) => library.failures({ ...view, q }), [q]);
  return (
    <section className="library-sheet stack">
      <input
        type="search"
        aria-label="Search failures"
        placeholder="Describe a task to see what has failed on similar ones"
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
      />
      <Problem error={error} />
      {failures?.length === 0 && <p className="muted">No failure has been recorded{q && " for such a task"}.</p>}
      <FailureList failures={failures ?? []} />
    </section>
  );
}
