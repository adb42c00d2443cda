import { useEffect, useRef, useState } from "react";
import type { DeckSource } from "../../../../projections/render/deck/deck.ts";

export interface ShownSlide {
  index: number;
  /** Goes to a slide, and takes the person's other window along. */
  show(index: number): void;
  /** Goes to a slide in this window alone. */
  goTo(slide: string): void;
}

/** What the stage and the speaker's window tell each other. One that has just opened asks with no slide. */
interface Message {
  slide?: string;
}

/**
 * The slide that is shown. It is held by id, so it stays when others add or move slides. Windows of this browser with
 * the same `channel` show the same slide.
 */
export function useShownSlide({ slides }: DeckSource, start: string | undefined, channel?: string): ShownSlide {
  const [place, setPlace] = useState({ id: start, index: 0 });
  const found = slides.findIndex(({ id }) => id === place.id);
  const index = found < 0 ? Math.min(place.index, slides.length - 1) : found;
  if (index !== place.index) setPlace({ ...place, index });
  const goTo = (id: string): void => setPlace((former) => ({ ...former, id }));

  const current = useRef<string>(undefined);
  current.current = slides[index]?.id;
  const port = useRef<BroadcastChannel>(undefined);
  useEffect(() => {
    if (!channel) return undefined;
    const open = new BroadcastChannel(channel);
    open.onmessage = ({ data: { slide } }: MessageEvent<Message>) =>
      slide ? setPlace((former) => ({ ...former, id: slide })) : open.postMessage({ slide: current.current });
    open.postMessage({ slide: start });
    port.current = open;
    return () => open.close();
  }, [channel, start]);

  function show(wanted: number): void {
    const slide = slides[wanted]?.id;
    if (!slide || slide === current.current) return;
    current.current = slide;
    goTo(slide);
    port.current?.postMessage({ slide });
  }
  return { index, show, goTo };
}

export const channelOf = (project: string, deck: string): string => `pentimento presenting ${project} ${deck}`;
