import { Check, MapPin, PencilLine, X } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { GuestVerdict } from "../../../../schema/comment.ts";
import { VerdictChip } from "../comments/VerdictChip.tsx";
import { GuestForm } from "./GuestForm.tsx";
import type { WorkStageProps } from "./stage.ts";
import { placeOf, ThreadCard } from "./ThreadCard.tsx";
import type { OpenReview } from "./use-review.ts";

interface ReviewPanelProps extends Pick<WorkStageProps, "view" | "current" | "pin" | "isMarking" | "onShow"> {
  review: OpenReview;
  onMark(isMarking: boolean): void;
}

export function ReviewPanel({ view, review, current, pin, isMarking, onMark, onShow }: ReviewPanelProps): ReactElement {
  const [value, set] = useState(view.guest ?? "");
  const name = { value, set };
  async function send(text: string, verdict?: GuestVerdict): Promise<void> {
    await review.send(value, verdict ? { text, verdict } : { text, pin });
    onMark(false);
  }
  const isMarked = Boolean(pin.region ?? pin.spot);
  const hint = view.kind === "site" ? "Tap a spot on the page" : "Tap or drag on it";
  const threads = review.threads.toReversed().sort((a, b) => Number(a.resolved) - Number(b.resolved));
  return (
    <aside className="stack review-panel" aria-label="Review">
      <GuestForm label="Your comment" name={name} asksName onSend={send}>
        <div className="row">
          <button type="button" className="button button-plain" onClick={() => onMark(!isMarking)}>
            {isMarking ? <X /> : <MapPin />} {isMarking ? "Unpin" : "Pin"}
          </button>
          <span className="grow muted clipped">{isMarking && !isMarked ? hint : placeOf(view, pin)}</span>
          <button type="submit" className="button button-primary">
            Comment
          </button>
        </div>
        <fieldset className="row verdicts" aria-label="Your verdict on this version">
          <button type="submit" value="approved" className="button button-plain">
            <Check /> Approve
          </button>
          <button type="submit" value="changes" className="button button-plain">
            <PencilLine /> Ask for changes
          </button>
        </fieldset>
      </GuestForm>
      <div className="row wrap pins" role="status">
        {review.verdicts.map((ruling) => (
          <VerdictChip key={ruling.guest} {...ruling} />
        ))}
      </div>
      {threads.length === 0 && (
        <p className="muted">No comments yet. Yours go to the project's team, and show to everyone with this link.</p>
      )}
      {threads.map((thread) => (
        <ThreadCard
          key={thread.id}
          {...{ view, thread, name }}
          isCurrent={thread.id === current?.id}
          onShow={() => onShow(thread)}
          onReply={(text) => review.send(value, { text, thread: thread.id })}
        />
      ))}
    </aside>
  );
}
