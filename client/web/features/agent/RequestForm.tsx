import { Hammer, Plug } from "lucide-react";
import { type ReactElement, type Ref, useRef, useState } from "react";
import { activeRuns, listens } from "../../../../projections/canvas/runs.ts";
import { MODEL } from "../../../../schema/run.ts";
import type { ModelList, RunRequest } from "../../../sdk/index.ts";
import { useWatch, useWorkspace } from "../../state/context.ts";
import { Button } from "../../ui/Button.tsx";
import { Tabs } from "../../ui/Tabs.tsx";
import { Markdown } from "../nodes/Markdown.tsx";
import { MessageField } from "./MessageField.tsx";
import { NodeChips } from "./NodeChips.tsx";

const APPROVALS = { "": "Cost or loss", writes: "Every change", none: "Nothing" };

function runOptionsIn(form: FormData, nodes: string[], { defaults }: ModelList): Partial<RunRequest> {
  const limit = (name: string): number | undefined => (form.get(name) ? Number(form.get(name)) : undefined);
  const approval = form.get("approve");
  const approve = approval === "none" ? [] : approval === "writes" ? [...defaults.approve, "writes"] : undefined;
  const grant = {
    budget: { usd: limit("usd"), steps: limit("steps") },
    approve,
    nodes: form.has("scoped") ? nodes : undefined,
  };
  return { model: String(form.get("model")), nodes, grant };
}

interface RequestFormProps {
  modelList?: ModelList;
  /** A node to take the selection's place, and words about it that follow the request. */
  about?: { node: string; words: string };
}

/** Starts a run, or steers the active one. It accepts typing before `modelList` has loaded. */
export function RequestForm({ modelList, about }: RequestFormProps): ReactElement {
  const workspace = useWorkspace();
  const { api, id } = workspace.project;
  const optionsForm = useRef<HTMLFormElement>(null);
  const selection = useWatch(({ selection }) => (about ? new Set([about.node]) : selection));
  const { current, externalAgent } = useWatch(() => {
    const runs = activeRuns(workspace.project.canvas).filter((run) => !run.parent && listens(run));
    const own = runs.findLast(({ driver }) => driver === MODEL);
    return { current: (own ?? runs.at(-1))?.id, externalAgent: own ? undefined : runs.at(-1)?.name };
  });
  // The user did not start an external agent's run, so a message steers it only if they choose to, or if no model is
  // configured.
  const [switched, setSwitched] = useState<string>();
  const steersAtFirst = externalAgent === undefined || Boolean(modelList?.advice);
  const steers = current !== undefined && steersAtFirst !== (switched === current);
  if (modelList?.advice && !steers) {
    return (
      <div className="stack request advice" role="note">
        <Markdown text={modelList.advice} />
        <Button icon={Hammer} onClick={() => workspace.set({ dialog: "make" })}>
          Make something without a model
        </Button>
        {workspace.hasPermission("member.added") && (
          <Button icon={Plug} onClick={() => workspace.set({ dialog: "share-agent" })}>
            Connect your own agent
          </Button>
        )}
      </div>
    );
  }
  async function send(typed: string): Promise<void> {
    const request = about ? `${typed}\n\n${about.words}` : typed;
    if (steers) await api.steer(id, current, request);
    else if (!modelList) await api.startRun(id, { request, nodes: [...selection] });
    else if (!optionsForm.current?.checkValidity())
      throw new Error("A limit is a number that is not negative, and steps are whole.");
    else
      await api.startRun(id, {
        request,
        ...runOptionsIn(new FormData(optionsForm.current), [...selection], modelList),
      });
  }
  return (
    <div className="stack request">
      {current && !modelList?.advice && (
        <Tabs
          label="Send to"
          options={{ steer: `Steer ${externalAgent ?? "this run"}`, start: "Start another" }}
          value={steers ? "steer" : "start"}
          onChange={(choice) => setSwitched((choice === "steer") === steersAtFirst ? undefined : current)}
        />
      )}
      {!steers && !about && <NodeChips ids={selection} />}
      <MessageField
        name="request"
        label="Request"
        hint={steers ? `Tell ${externalAgent ?? "it"} something` : "Ask for something"}
        focused
        onSend={send}
      />
      <details hidden={steers}>
        <summary className="muted small">Model and limits</summary>
        {modelList && <RunOptions ref={optionsForm} modelList={modelList} />}
      </details>
    </div>
  );
}

function RunOptions({ ref, modelList }: { ref: Ref<HTMLFormElement>; modelList: ModelList }): ReactElement {
  return (
    <form ref={ref} className="run-options" onSubmit={(event) => event.preventDefault()}>
      <label className="field">
        Model
        <select name="model" defaultValue={modelList.roles.agent}>
          {modelList.models.map(({ name, model, price }) => (
            <option key={name} value={name}>
              {name === "default" ? model : name} {price ? "" : "(no price)"}
            </option>
          ))}
        </select>
      </label>
      <label className="field">
        Ask before
        <select name="approve">
          {Object.entries(APPROVALS).map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
      </label>
      <label className="field">
        Most dollars
        <input
          name="usd"
          type="number"
          min={0}
          step="any"
          placeholder={String(modelList.defaults.budget.usd ?? "No limit")}
        />
      </label>
      <label className="field">
        Most steps
        <input name="steps" type="number" min={1} placeholder={String(modelList.defaults.budget.steps ?? "No limit")} />
      </label>
      <label className="row">
        <input name="scoped" type="checkbox" /> Change only the selection and its own nodes
      </label>
    </form>
  );
}
