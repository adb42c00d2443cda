import { type ReactElement, useState } from "react";
import { madeBy } from "../../../../projections/canvas/rebuild.ts";
import type { Node } from "../../../sdk/index.ts";
import { useWorkspace } from "../../state/context.ts";
import { Button } from "../../ui/Button.tsx";
import { Dialog } from "../../ui/Dialog.tsx";
import { Problem } from "../../ui/Problem.tsx";
import { useAttempt } from "../../ui/use-attempt.ts";
import { useLoad } from "../../ui/use-load.ts";
import { FieldInput } from "./FieldInput.tsx";
import { start, startTool } from "./runs.ts";
import { fillFrom, type Offer, offersIn, type Values, valuesOf } from "./tool-forms.ts";

/** The form sets these itself. */
const VERSIONING = ["replaces", "alternativeTo"];

export function useOffers(): { offers?: Offer[]; error?: unknown } {
  const { project } = useWorkspace();
  const { value, error } = useLoad(() => project.api.manifest(project.id), [project]);
  return { offers: value && offersIn(value.manifest, value.grant), error };
}

interface FormProps {
  offer: Offer;
  initial: Values;
  /** The node that is being made again. */
  earlier?: Node;
  onClose(): void;
}

function OfferForm({ offer, initial, earlier, onClose }: FormProps): ReactElement {
  const workspace = useWorkspace();
  const [values, setValues] = useState(initial);
  const attemptOnce = useAttempt();
  async function submit(versioning?: string): Promise<void> {
    const input = { ...values, ...(earlier && versioning && { [versioning]: earlier.id }) };
    await (offer.isTemplate
      ? start(workspace, { request: offer.name, strategy: offer.id, input })
      : startTool(workspace, offer.id, input));
    onClose();
  }
  return (
    <form
      className="stack"
      aria-label={offer.name}
      onSubmit={(event) => {
        event.preventDefault();
        void attemptOnce(() => submit(event.nativeEvent.submitter?.dataset.versioning));
      }}
    >
      <p>{offer.description}</p>
      <div className="offer-fields">
        {offer.fields
          .filter(({ name }) => !VERSIONING.includes(name))
          .map((field) => (
            <FieldInput
              key={field.name}
              field={field}
              value={values[field.name]}
              onChange={(value) => setValues({ ...values, [field.name]: value })}
            />
          ))}
      </div>
      <div className="row dialog-actions">
        {offer.costs && <span className="grow muted">This calls a paid service.</span>}
        <Button type="submit" tone="primary" data-versioning="replaces">
          {earlier ? "Make a new version" : "Make"}
        </Button>
        {earlier && (
          <Button type="submit" data-versioning="alternativeTo">
            Make another candidate
          </Button>
        )}
      </div>
    </form>
  );
}

export function MakeDialog({ onClose }: { onClose(): void }): ReactElement {
  const { canvas, selection } = useWorkspace().state;
  const { offers = [], error } = useOffers();
  const [picked, pick] = useState<string>();
  const fitting = offers.filter((offer) =>
    selection.size > 0 ? fillFrom(canvas, selection, offer) : offer.isTemplate,
  );
  const sections = {
    [selection.size > 0 ? "For the selection" : "Templates"]: fitting,
    Others: offers.filter((offer) => !fitting.includes(offer)),
  };
  const offer = offers.find(({ id }) => id === picked) ?? fitting[0] ?? offers[0];
  return (
    <Dialog title="Make" width={860} onClose={onClose}>
      <Problem error={error} />
      <div className="make">
        <nav aria-label="Templates and tools">
          {Object.entries(sections).map(
            ([title, listed]) =>
              listed.length > 0 && (
                <section key={title}>
                  <h3 className="muted small">{title}</h3>
                  {listed.map(({ id, name, isTemplate, costs }) => (
                    <button
                      key={id}
                      type="button"
                      className="row"
                      aria-pressed={id === offer?.id}
                      onClick={() => pick(id)}
                    >
                      <span className="grow clipped">{name}</span>
                      {isTemplate && <span className="chip">No model</span>}
                      {costs && (
                        <span className="chip" data-tone="warn">
                          Paid
                        </span>
                      )}
                    </button>
                  ))}
                </section>
              ),
          )}
        </nav>
        {offer && (
          <OfferForm
            key={offer.id}
            offer={offer}
            initial={fillFrom(canvas, selection, offer) ?? {}}
            onClose={onClose}
          />
        )}
      </div>
    </Dialog>
  );
}

export function RemakeDialog({ node, onClose }: { node: Node; onClose(): void }): ReactElement {
  const { canvas } = useWorkspace().state;
  const { offers, error } = useOffers();
  const offer = offers?.find(({ id }) => id === madeBy(node)?.tool);
  return (
    <Dialog title={offer?.name ?? "Make again"} width={600} onClose={onClose}>
      {offer && <OfferForm offer={offer} initial={valuesOf(canvas, node, offer)} earlier={node} onClose={onClose} />}
      {offers && !offer && <p className="problem">The tool that made this is not offered to you on this server.</p>}
      <Problem error={error} />
    </Dialog>
  );
}
