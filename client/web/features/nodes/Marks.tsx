import { Check, CircleAlert, CircleDashed, LoaderCircle, Lock, MessageCircle, RefreshCw, X } from "lucide-react";
import type { ReactElement } from "react";
import type { Node } from "../../../sdk/index.ts";

/** Each mark has a shape as well as a colour. Where room is short, the styles hide the words. */
export function Marks({ node, stale, threads = 0 }: { node: Node; stale: boolean; threads?: number }): ReactElement {
  const { status, choice, lockedBy } = node;
  const marks = [
    status === "planned" && { icon: CircleDashed, word: "Planned" },
    status === "running" && { icon: LoaderCircle, word: "Running", tone: "accent" },
    status === "failed" && { icon: CircleAlert, word: "Failed", tone: "bad" },
    stale && { icon: RefreshCw, word: "Stale", tone: "warn" },
    choice === "selected" && { icon: Check, word: "Selected", tone: "good" },
    choice === "rejected" && { icon: X, word: "Rejected" },
    lockedBy !== undefined && { icon: Lock, word: "Locked" },
  ].filter((mark) => mark !== false);
  return (
    <>
      {marks.map(({ icon: Icon, word, tone }) => (
        <span key={word} className="chip" data-tone={tone} title={word}>
          <Icon className={word === "Running" ? "spin" : undefined} />
          <span className="mark-word">{word}</span>
        </span>
      ))}
      {threads > 0 && (
        <span className="chip" data-tone="accent" title="Open comments">
          <MessageCircle /> {threads}
        </span>
      )}
    </>
  );
}
