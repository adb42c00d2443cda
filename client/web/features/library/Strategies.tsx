import { type ReactElement, useDeferredValue, useState } from "react";
import { Button } from "../../ui/Button.tsx";
import { Problem } from "../../ui/Problem.tsx";
import { useLibrary, useLibraryPage } from "./context.ts";
import { Detail } from "./Detail.tsx";
import { TierBadge } from "./TierBadge.tsx";

const PAGE = 100;

export function Strategies({ chosen }: { chosen?: string }): ReactElement {
  const { show } = useLibraryPage();
  const [typed, setTyped] = useState("");
  const [limit, setLimit] = useState(PAGE);
  const q = useDeferredValue(typed.trim());
  const { value, error } = useLibrary((library, view) => library.strategies({ ...view, q, limit }), [q, limit]);
  const shown = chosen ?? value?.strategies[0]?.id;
  return (
    <div className="library-split">
      <nav className="stack" aria-label="Strategies">
        <input
          type="search"
          aria-label="Search strategies"
          placeholder="Describe a task"
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
        <Problem error={error} />
        {value?.strategies.length === 0 && <p className="muted">No strategy fits that.</p>}
        <ul>
          {value?.strategies.map((strategy) => (
            <li key={strategy.id}>
              <button
                type="button"
                className="library-entry"
                aria-current={strategy.id === shown}
                onClick={() => show(strategy.id)}
              >
                <span>{strategy.name}</span>
                <span className="row">
                  <TierBadge record={strategy} />
                  {strategy.lacks[0] && <span className="muted small clipped">needs {strategy.lacks[0].name}</span>}
                </span>
              </button>
            </li>
          ))}
        </ul>
        {!q && value?.strategies.length === limit && <Button onClick={() => setLimit(limit + PAGE)}>Show more</Button>}
      </nav>
      {shown && <Detail key={shown} id={shown} />}
    </div>
  );
}
