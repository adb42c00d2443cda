import { MessageCircle } from "lucide-react";
import { type ReactElement, useMemo, useState } from "react";
import type { GuestPin, GuestThread, PublishedView } from "../../../../schema/publication-api.ts";
import { DeckStage } from "./DeckStage.tsx";
import { Downloads } from "./Downloads.tsx";
import { FilmStage, PictureStage } from "./MediaStages.tsx";
import { ReviewPanel } from "./ReviewPanel.tsx";
import { SiteStage } from "./SiteStage.tsx";
import { useReview } from "./use-review.ts";

const STAGES = { deck: DeckStage, site: SiteStage, film: FilmStage, picture: PictureStage };

export function PublishedPage({ first }: { first: PublishedView }): ReactElement {
  const [view, setView] = useState(first);
  const review = useReview(view);
  // On a phone a site needs the whole screen.
  const [isPanelOpen, setPanelOpen] = useState(view.comments && (view.kind !== "site" || innerWidth >= 760));
  const [pin, setPin] = useState<GuestPin>({});
  const [isMarking, setMarking] = useState(false);
  const [current, setCurrent] = useState<GuestThread>();
  const pinned = useMemo(
    () => review.threads.filter(({ resolved, version }) => isPanelOpen && !resolved && version === view.version),
    [review.threads, isPanelOpen, view],
  );
  function show(thread: GuestThread): void {
    setCurrent(thread.id === current?.id && thread.pin.region ? undefined : { ...thread });
    setMarking(false);
  }
  function mark(wanted: boolean): void {
    setMarking(wanted);
    setCurrent(undefined);
    setPin({ part: pin.part, time: pin.time });
  }
  /** A reload would lose unsent text, since a sandboxed page has no storage. */
  async function showNewer(): Promise<void> {
    const response = await fetch("view.json");
    if (!response.ok) return location.reload();
    mark(false);
    setView(await response.json());
  }
  const Stage = STAGES[view.kind];
  const open = review.threads.filter(({ resolved }) => !resolved).length;
  return (
    <div className="published" data-kind={view.kind} data-panel={isPanelOpen || undefined}>
      <header className="row">
        <h1 className="clipped" dir="auto">
          {view.title}
        </h1>
        <Downloads downloads={view.downloads} />
        {view.comments && (
          <button
            type="button"
            className={`button button-${isPanelOpen ? "plain" : "primary"}`}
            aria-expanded={isPanelOpen}
            onClick={() => {
              setPanelOpen(!isPanelOpen);
              mark(false);
            }}
          >
            <MessageCircle /> Review{open > 0 && ` · ${open}`}
          </button>
        )}
      </header>
      {review.version !== view.version && (
        <p className="row newer" role="status">
          <span className="grow">There is a newer version.</span>
          <button type="button" className="button button-primary" onClick={showNewer}>
            Show it
          </button>
        </p>
      )}
      <main className="stage">
        <Stage
          key={view.version}
          {...{ view, current, pin, isMarking }}
          threads={pinned}
          onPin={setPin}
          onShow={show}
        />
      </main>
      {view.comments && <ReviewPanel {...{ view, review, current, pin, isMarking }} onMark={mark} onShow={show} />}
    </div>
  );
}
