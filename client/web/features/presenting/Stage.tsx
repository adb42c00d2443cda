import { type ReactElement, type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { createPortal } from "react-dom";
import type { DeckSource } from "../../../../projections/render/deck/deck.ts";
import { SlideView } from "../deck/SlideView.tsx";
import { DeckViewer } from "../deck/viewer/viewer.ts";

/** A slide that moves is loaded afresh when it is reached. The others are ready beforehand. */
const MOVES = /<script|@keyframes|<animate|\son\w+=/i;

interface StageProps {
  deck: DeckSource;
  index: number;
  onShow(index: number): void;
  /** Called once, with the viewer on the page. */
  onOpen?(viewer: DeckViewer): void;
  /** Lets the shown slide's scripts and animations run. */
  plays?: boolean;
  /** They lie over the slide, also on the full screen. */
  children?: ReactNode;
}

/** The deck viewer, with the app's live slides in it. */
export function Stage({ deck, index, plays, children, ...handlers }: StageProps): ReactElement {
  const parent = useRef<HTMLDivElement>(null);
  const count = deck.slides.length;
  const latest = useRef({ ...handlers, count, index });
  latest.current = { ...handlers, count, index };
  const [viewer, setViewer] = useState<DeckViewer>();
  const [hosts, setHosts] = useState<Record<number, HTMLElement>>({});

  useLayoutEffect(() => {
    const opened = new DeckViewer({
      count: latest.current.count,
      start: latest.current.index,
      slideAt(at) {
        const host = document.createElement("div");
        setHosts((former) => ({ ...former, [at]: host }));
        return host;
      },
      onShow: (at) => latest.current.onShow(at),
    });
    parent.current?.append(opened.element);
    opened.element.focus();
    setViewer(opened);
    latest.current.onOpen?.(opened);
    return () => opened.close();
  }, []);
  useLayoutEffect(() => viewer?.show(index, count), [viewer, index, count]);

  const slides = [index - 1, index, index + 1].map((at) => {
    const [slide, host] = [deck.slides[at], hosts[at]];
    if (!slide || !host) return undefined;
    const runsScripts = plays && at === index && MOVES.test(slide.text + (deck.css ?? ""));
    return createPortal(<SlideView slide={slide} deck={deck} number={at + 1} runsScripts={runsScripts} />, host, at);
  });
  return (
    <div ref={parent} className="presenting-stage">
      {slides}
      {viewer && createPortal(children, viewer.element)}
    </div>
  );
}
