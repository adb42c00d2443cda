import { type ReactElement, type ReactNode, useEffect } from "react";
import { threadsOf } from "../../../../projections/canvas/threads.ts";
import type { Pin } from "../../../../schema/comment.ts";
import { newId } from "../../../sdk/index.ts";
import { useWatch, useWorkspace } from "../../state/context.ts";
import { Button } from "../../ui/Button.tsx";
import { notify } from "../../ui/notices.tsx";
import { sendOnEnter, useUnsent } from "../../ui/use-unsent.ts";

interface ComposerProps {
  node: string;
  thread?: string;
  /** Called when the comment is sent, for its pin. */
  takePin?(): Pin;
  children?: ReactNode;
}

/** A comment being written. */
export function Composer({ node, thread, takePin, children }: ComposerProps): ReactElement | undefined {
  const workspace = useWorkspace();
  const [text, keep] = useUnsent(`${workspace.project.id} ${node} ${thread ?? ""}`);
  useEffect(() => () => {
    const { nodes, comments } = workspace.project.canvas;
    if (!text.trim() || (nodes.has(node) && (!thread || threadsOf(comments.values()).has(thread)))) return;
    notify({ id: text, text: "What you were commenting on has been deleted.", failed: true, words: text });
    keep("");
  });
  if (!useWatch(() => workspace.may("comment.added"))) return undefined;
  function send(): void {
    if (!text.trim()) return;
    const data = { id: newId(), node, text: text.trim(), ...(thread ? { thread } : { pin: takePin?.() }) };
    void workspace.propose([{ type: "comment.added", data }]);
    keep("");
  }
  const action = thread ? "Reply" : "Comment";
  return (
    <div className="stack composer">
      <textarea
        aria-label={action}
        placeholder={thread ? "Reply" : "Add a comment"}
        rows={1}
        value={text}
        onChange={({ target }) => keep(target.value)}
        onKeyDown={sendOnEnter(send)}
      />
      {(text || !thread) && (
        <div className="row">
          <span className="grow row wrap">{children}</span>
          <Button tone="primary" disabled={!text.trim()} onClick={send}>
            {action}
          </Button>
        </div>
      )}
    </div>
  );
}
