import { Problem } from "../../ui/Problem.tsx";
import "./use-strategy.css";
import { type ReactElement, useDeferredValue, useState } from "react";
import { nameOf } from "../../../../projections/canvas/naming.ts";
import { accepts, isRequired } from "../../../../projections/strategies/binding.ts";
import type { StrategyListing } from "../../../../schema/library-api.ts";
import type { Node } from "../../../../schema/node.ts";
import { type Slot, takesNodes } from "../../../../schema/strategy.ts";
import { useWorkspace } from "../../state/context.ts";
import { Button } from "../../ui/Button.tsx";
import { Dialog } from "../../ui/Dialog.tsx";
import { capitalized } from "../../ui/format.tsx";
import { useAttempt } from "../../ui/use-attempt.ts";
import { useLoad } from "../../ui/use-load.ts";
import { FieldInput } from "../make/FieldInput.tsx";
import { TierBadge } from "./TierBadge.tsx";

const MAX_CHOICES = 200;

const valueFor = ({ type }: Slot, typed: string): unknown =>
  type === "number" || type === "seed" ? Number(typed) : typed;

function Field({ slot, nodes, preset }: { slot: Slot; nodes: Node[]; preset?: string }): ReactElement {
  const { name, type, about } = slot;
  const shared = { id: `slot-${name}`, name, required: isRequired(slot) };
  const isNumber = type === "number" || type === "seed";
  return (
    <label className="field" htmlFor={shared.id}>
      {capitalized(name.replaceAll("_", " "))}
      {takesNodes(slot) ? (
        <select {...shared} defaultValue={preset}>
          <option value="">{about ?? "Choose a node"}</option>
          {nodes.map((node) => (
            <option key={node.id} value={node.id}>
              {nameOf(node)}
            </option>
          ))}
        </select>
      ) : (
        <input
          {...shared}
          type={isNumber ? "number" : type === "color" ? "color" : "text"}
          step={isNumber ? "any" : undefined}
          defaultValue={slot.default}
          placeholder={type === "seed" ? "Random" : about}
          autoComplete="off"
        />
      )}
    </label>
  );
}

function Slots({
  strategy,
  onBack,
  onClose,
}: {
  strategy: StrategyListing;
  onBack(): void;
  onClose(): void;
}): ReactElement {
  const workspace = useWorkspace();
  const { project, selected } = workspace;
  const attemptOnce = useAttempt();
  // A scripted template takes its input from the selection, and so does a slot that takes a list.
  const slots = strategy.isScript ? [] : strategy.slots.filter(({ many }) => !many);
  const candidates = [...new Set([...selected, ...project.canvas.nodes.values()])];
  const spare = [...selected];
  const [structured, setStructured] = useState<Record<string, unknown>>({});
  const fields = slots.map((slot) => {
    const { name, about: description } = slot;
    if (slot.type === "json") {
      return (
        <FieldInput
          key={name}
          field={{ name, description, isRequired: isRequired(slot) }}
          value={structured[name]}
          onChange={(value) => setStructured({ ...structured, [name]: value })}
        />
      );
    }
    const fits = ({ kind }: Node): boolean => takesNodes(slot) && accepts(slot, kind);
    const [preset] = spare.some(fits) ? spare.splice(spare.findIndex(fits), 1) : [];
    return (
      <Field key={slot.name} slot={slot} nodes={candidates.filter(fits).slice(0, MAX_CHOICES)} preset={preset?.id} />
    );
  });
  async function start(form: FormData): Promise<void> {
    const given = slots.flatMap((slot) => {
      const typed = String(form.get(slot.name) ?? "");
      return typed ? [[slot.name, valueFor(slot, typed)]] : [];
    });
    const input = strategy.isScript ? undefined : { slots: { ...Object.fromEntries(given), ...structured } };
    await project.api.startRun(project.id, {
      request: strategy.name,
      strategy: strategy.id,
      nodes: selected.map(({ id }) => id),
      input,
    });
    workspace.set({ panel: "agent", run: undefined });
    onClose();
  }
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        void attemptOnce(() => start(new FormData(event.currentTarget)));
      }}
    >
      <p className="muted">{strategy.description}</p>
      {fields}
      <div className="row dialog-actions">
        <Button onClick={onBack}>Back</Button>
        <Button type="submit" tone="primary">
          Run
        </Button>
      </div>
    </form>
  );
}

export function UseStrategy({ onClose }: { onClose(): void }): ReactElement {
  const { project } = useWorkspace();
  const [typed, setTyped] = useState("");
  const [chosen, choose] = useState<StrategyListing>();
  const q = useDeferredValue(typed.trim());
  const { value, error } = useLoad(() => project.api.library.strategies({ project: project.id, q }), [q]);
  const usable = value?.strategies.filter(({ lacks, revokedIn }) => lacks.length + revokedIn.length === 0);
  return (
    <Dialog title={chosen?.name ?? "Use a strategy"} width={520} onClose={onClose}>
      {chosen ? (
        <Slots strategy={chosen} onBack={() => choose(undefined)} onClose={onClose} />
      ) : (
        <>
          <input
            aria-label="Search strategies"
            placeholder="What do you want to make?"
            value={typed}
            onChange={({ target }) => setTyped(target.value)}
          />
          <Problem error={error} />
          {usable?.length === 0 && <p className="muted">No strategy that can run here fits that.</p>}
          <ul className="strategy-choices">
            {usable?.slice(0, 50).map((strategy) => (
              <li key={strategy.id}>
                <button type="button" className="row" onClick={() => choose(strategy)}>
                  <span className="grow clipped">{strategy.name}</span>
                  <TierBadge record={strategy} />
                </button>
              </li>
            ))}
          </ul>
        </>
      )}
    </Dialog>
  );
}
