import "./inspector.css";
import { diffWordsWithSpace } from "diff";
import { Check, X } from "lucide-react";
import { type ReactElement, useMemo, useState } from "react";
import { nameOf } from "../../../../projections/canvas/naming.ts";
import type { Node } from "../../../sdk/index.ts";
import { useWatch, useWorkspace } from "../../state/context.ts";
import { Avatar } from "../../ui/Avatar.tsx";
import { Button } from "../../ui/Button.tsx";
import { Dialog } from "../../ui/Dialog.tsx";
import { When } from "../../ui/format.tsx";
import { Tabs } from "../../ui/Tabs.tsx";
import { candidatesOf, choose } from "../editing/versions.ts";
import { Content } from "../nodes/Content.tsx";

const MAX_EDITS = 2_000;

const textOf = ({ text, prompt = "" }: Node): string => text || prompt;

function Differences({ from, to }: { from: string; to: string }): ReactElement {
  const parts = useMemo(() => diffWordsWithSpace(from, to, { maxEditLength: MAX_EDITS }), [from, to]);
  if (!parts) return <p className="placeholder">These texts have too little in common to compare.</p>;
  return (
    <p className="differences">
      {parts.map(({ added, removed, value }, index) => {
        const Tag = added ? "ins" : removed ? "del" : "span";
        // biome-ignore lint/suspicious/noArrayIndexKey: the parts have only their order
        return <Tag key={index}>{value}</Tag>;
      })}
    </p>
  );
}

function ChoiceButtons({ node }: { node: Node }): ReactElement {
  const workspace = useWorkspace();
  const allowed = workspace.mayChange(node, "node.chosen");
  const verdicts = [
    { choice: "selected", icon: Check, words: ["Select", "Selected"] },
    { choice: "rejected", icon: X, words: ["Reject", "Rejected"] },
  ] as const;
  return (
    <div className="row">
      {verdicts.map(({ choice, icon, words }) => {
        const given = node.choice === choice;
        if (!allowed) return given && <strong key={choice}>{words[1]}</strong>;
        return (
          <Button
            key={choice}
            icon={icon}
            aria-pressed={given}
            onClick={() => choose(workspace, node, given ? null : choice)}
          >
            {words[given ? 1 : 0]}
          </Button>
        );
      })}
    </div>
  );
}

export function Compare({ onClose }: { onClose(): void }): ReactElement {
  const workspace = useWorkspace();
  const candidates = useWatch(() => candidatesOf(workspace));
  const [mode, setMode] = useState<"content" | "words">("content");
  const [first] = candidates;
  return (
    <Dialog title="Compare" width={Math.max(2, candidates.length) * 440} onClose={onClose}>
      {candidates.some(textOf) && (
        <div className="row">
          <Tabs
            label="Show"
            options={{ content: "As they are", words: "Changes from the first" }}
            value={mode}
            onChange={setMode}
          />
        </div>
      )}
      <ol className="candidates">
        {candidates.map((node) => {
          const { actor, at, model } = node.provenance;
          return (
            <li key={node.id} className="stack" data-choice={node.choice}>
              <h3 className="clipped">{nameOf(node)}</h3>
              {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to scroll it */}
              <div className="candidate" tabIndex={0}>
                {mode === "words" && first ? (
                  <Differences from={textOf(first)} to={textOf(node)} />
                ) : (
                  <Content node={node} large />
                )}
              </div>
              <div className="row">
                <Avatar person={workspace.person(actor)} />
                <span className="grow clipped muted small">
                  <When at={at} /> {model && `· ${model}`}
                </span>
                <ChoiceButtons node={node} />
              </div>
            </li>
          );
        })}
      </ol>
    </Dialog>
  );
}
