import { History, MapPin } from "lucide-react";
import { type ReactElement, useEffect, useRef, useState } from "react";
import type { GuestPin, GuestThread, PublishedView } from "../../../../schema/publication-api.ts";
import { timecode, When } from "../../ui/format.tsx";
import { VerdictChip } from "../comments/VerdictChip.tsx";
import { GuestForm, type GuestName } from "./GuestForm.tsx";

/** Such as "Slide 3, region" or "0:12.5". */
export function placeOf({ parts }: PublishedView, { part, time, region, spot }: GuestPin): string {
  const places = [
    part !== undefined && parts.length > 1 && parts[part - 1]?.title,
    time !== undefined && timecode(time),
    region && "Region",
    spot && (spot.quote ? `“${spot.quote}”` : "Spot"),
  ];
  return places.filter(Boolean).join(" · ");
}

interface ThreadCardProps {
  view: PublishedView;
  thread: GuestThread;
  isCurrent: boolean;
  name: GuestName;
  onShow(): void;
  onReply(text: string): Promise<void>;
}

export function ThreadCard({ view, thread, isCurrent, name, onShow, onReply }: ThreadCardProps): ReactElement {
  const card = useRef<HTMLElement>(null);
  const [reply, setReply] = useState<{ asksName: boolean }>();
  useEffect(() => {
    if (isCurrent) card.current?.scrollIntoView({ block: "nearest" });
  }, [isCurrent]);
  const place = placeOf(view, thread.pin);
  const verdict = thread.comments[0]?.verdict;
  return (
    <article ref={card} className="thread stack" aria-current={isCurrent || undefined}>
      <div className="row wrap pins">
        {verdict && <VerdictChip verdict={verdict} />}
        {place && (
          <button type="button" className="chip" data-tone="accent" onClick={onShow}>
            <MapPin /> <span className="clipped">{place}</span>
          </button>
        )}
        {thread.version !== view.version && (
          <span className="chip">
            <History /> Earlier version
          </span>
        )}
        {thread.resolved && (
          <span className="chip" data-tone="good">
            Resolved
          </span>
        )}
      </div>
      {thread.comments.map(({ id, guest, text, at }) => (
        <div key={id} className="guest-comment">
          <p className="row">
            {guest ? <strong className="clipped">{guest}</strong> : <span className="chip">The project's team</span>}
            <span className="muted small">
              <When at={at} />
            </span>
          </p>
          <p dir="auto">{text}</p>
        </div>
      ))}
      {reply ? (
        <GuestForm
          label="Your reply"
          name={name}
          asksName={reply.asksName}
          onSend={(text) => onReply(text).then(() => setReply(undefined))}
        >
          <button type="submit" className="button button-primary">
            Send the reply
          </button>
        </GuestForm>
      ) : (
        <button type="button" className="reply" onClick={() => setReply({ asksName: !name.value.trim() })}>
          Reply
        </button>
      )}
    </article>
  );
}
