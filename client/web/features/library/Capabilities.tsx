import { type ReactElement, useState } from "react";
import { GENERATIVE, LOCAL } from "../../../../schema/capabilities.ts";
import type { CapabilityListing } from "../../../../schema/library-api.ts";
import { Button } from "../../ui/Button.tsx";
import { Dialog } from "../../ui/Dialog.tsx";
import { counted } from "../../ui/format.tsx";
import { Problem } from "../../ui/Problem.tsx";
import { decimal, useLibrary, useLibraryPage } from "./context.ts";
import { EvidenceTable, Figures } from "./Evidence.tsx";

const groupOf = ({ id }: CapabilityListing): string =>
  id in LOCAL ? "Local tools" : id in GENERATIVE ? "Generative" : "Other";

function Attempts({ capability, onClose }: { capability: CapabilityListing; onClose(): void }): ReactElement {
  const { show } = useLibraryPage();
  const { id, title, best } = capability;
  const { value: evidence } = useLibrary((library, view) => library.evidence(id, view), [id]);
  return (
    <Dialog title={title} width={900} onClose={onClose}>
      <Figures tally={capability} />
      <div className="row">
        <h3 id="evidence" className="grow">
          Attempts with any strategy
        </h3>
        {best && <Button onClick={() => show(best)}>Show the best strategy</Button>}
      </div>
      {evidence && <EvidenceTable evidence={evidence} />}
    </Dialog>
  );
}

export function Capabilities(): ReactElement {
  const { value: capabilities = [], error } = useLibrary((library, view) => library.capabilities(view));
  const [open, setOpen] = useState<string>();
  const opened = capabilities.find(({ id }) => id === open);
  return (
    <section className="library-sheet stack">
      <p className="muted">
        Competence is the reliability of the best strategy that can run here, or 0.05 where none has passed.
      </p>
      <Problem error={error} />
      {["Local tools", "Generative", "Other"].map((group) => (
        <div key={group} className="stack">
          <h2>{group}</h2>
          <ul className="library-map">
            {capabilities
              .filter((capability) => groupOf(capability) === group)
              .map(({ id, title, competence, successes, uses, practised }) => (
                <li key={id}>
                  <button
                    type="button"
                    className="library-card"
                    style={{ "--competence": competence }}
                    onClick={() => setOpen(id)}
                  >
                    <span className="row">
                      <span className="grow">{title}</span>
                      <strong>{decimal(competence)}</strong>
                    </span>
                    <span className="library-meter" />
                    <span className="muted small">
                      {uses > 0 ? `${successes} of ${uses} passed · ${counted(practised, "round")}` : "Untried"}
                    </span>
                  </button>
                </li>
              ))}
          </ul>
        </div>
      ))}
      {opened && <Attempts capability={opened} onClose={() => setOpen(undefined)} />}
    </section>
  );
}
