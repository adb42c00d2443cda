import { type ReactElement, useEffect, useEffectEvent, useRef, useState } from "react";
import { createPortal } from "react-dom";
import { Regions } from "../comments/Regions.tsx";
import { DeckViewer } from "../deck/viewer/viewer.ts";
import { type WorkStageProps, withText } from "./stage.ts";

export function DeckStage({ view, threads, current, pin, isMarking, onPin, onShow }: WorkStageProps): ReactElement {
  const holder = useRef<HTMLDivElement>(null);
  const [viewer, setViewer] = useState<DeckViewer>();
  const followSlide = useEffectEvent((index: number) => {
    history.replaceState(null, "", `#${index + 1}`);
    onPin({ part: index + 1 });
  });
  useEffect(() => {
    const made = new DeckViewer({
      count: view.parts.length,
      start: (Number.parseInt(location.hash.slice(1), 10) || 1) - 1,
      slideAt: (index) =>
        Object.assign(document.createElement("iframe"), {
          src: view.parts[index]?.file,
          title: view.parts[index]?.title,
        }),
      onShow: (index) => followSlide(index),
    });
    holder.current?.append(made.element);
    setViewer(made);
    return () => made.close();
  }, [view]);
  useEffect(() => {
    if (current?.pin.part) viewer?.show(current.pin.part - 1);
  }, [viewer, current]);

  const regions = (
    // A drag that marks a region must not count as a swipe.
    <div onPointerDown={(event) => isMarking && event.stopPropagation()}>
      <Regions
        threads={threads.filter((thread) => thread.pin.part === pin.part).map(withText)}
        current={current?.id}
        draft={pin.region}
        onDraw={isMarking ? (region) => onPin({ ...pin, region }) : undefined}
        onShow={onShow}
      />
    </div>
  );
  return (
    <div ref={holder} className="deck-stage">
      {viewer && createPortal(regions, viewer.overlay)}
    </div>
  );
}
