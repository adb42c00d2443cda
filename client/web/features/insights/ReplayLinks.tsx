import { type ReactElement, useState } from "react";
import { followLink } from "../../state/route.ts";
import { Button } from "../../ui/Button.tsx";
import { When } from "../../ui/format.tsx";
import { linkTo, type Moment, titleOf } from "./series.ts";

const PAGE = 8;

/** Links into the replay, the latest run first. `names` has the projects' names, where there is more than one. */
export function Moments({ moments, names }: { moments: Moment[]; names?: Map<string, string> }): ReactElement {
  const [most, setMost] = useState(PAGE);
  const sorted = moments.toSorted((a, b) => b.of.at.localeCompare(a.of.at));
  return (
    <>
      <ul className="moments">
        {sorted.slice(0, most).map((moment, index) => {
          const { of, note, label, place } = moment;
          const facts = [note !== titleOf(of) && titleOf(of), names?.get(of.project), of.model ?? of.strategy];
          return (
            // biome-ignore lint/suspicious/noArrayIndexKey: one step can have two findings that read alike
            <li key={index}>
              <a className="row" href={linkTo(moment)} onClick={followLink}>
                <span className="grow">
                  <span>{note}</span>
                  <span className="small muted clipped">
                    {facts.filter(Boolean).join(" · ")} · <When at={of.at} /> · event {place.seq}
                  </span>
                </span>
                {label && <span className="chip">{label}</span>}
              </a>
            </li>
          );
        })}
      </ul>
      {moments.length > most && <Button onClick={() => setMost(most * 4)}>Show more of {moments.length}</Button>}
    </>
  );
}
