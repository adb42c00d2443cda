import { type ReactElement, useEffect, useEffectEvent, useRef, useState } from "react";
import type { GuestThread } from "../../../../schema/publication-api.ts";
import type { FromFrame, ToFrame } from "./frame-messages.ts";
import type { WorkStageProps } from "./stage.ts";

export function SiteStage({ view, threads, current, pin, isMarking, onPin, onShow }: WorkStageProps): ReactElement {
  const frame = useRef<HTMLIFrameElement>(null);
  /** A new object for each page that loads, since each must be told of its pins. */
  const [opened, setOpened] = useState<{ part: number }>();
  const revealed = useRef<GuestThread>(undefined);

  const receive = useEffectEvent(({ source, data }: MessageEvent<FromFrame>) => {
    if (source !== frame.current?.contentWindow || typeof data !== "object" || data === null) return;
    if ("marked" in data) onPin({ part: pin.part, spot: data.marked });
    else if ("chosen" in data) threads.filter(({ id }) => id === data.chosen).forEach(onShow);
    else if ("opened" in data) {
      const part = view.parts.findIndex(({ file }) => file === data.opened) + 1 || 1;
      setOpened({ part });
      onPin({ part });
    }
  });
  useEffect(() => {
    const listener = (event: MessageEvent): void => receive(event);
    addEventListener("message", listener);
    return () => removeEventListener("message", listener);
  }, []);

  useEffect(() => {
    const wanted = current === revealed.current ? undefined : current?.pin;
    const elsewhere = wanted?.part !== undefined && wanted.part !== opened?.part && view.parts[wanted.part - 1];
    if (elsewhere && frame.current) {
      frame.current.src = elsewhere.file;
      return;
    }
    revealed.current = current;
    const pins = threads.flatMap(({ id, pin: { part, spot } }) =>
      spot && part === opened?.part ? { thread: id, spot, isCurrent: id === current?.id } : [],
    );
    const message: ToFrame = {
      isMarking,
      pins: [...pins, ...(pin.spot ? [{ spot: pin.spot }] : [])],
      scrollTo: wanted?.spot,
    };
    frame.current?.contentWindow?.postMessage(message, "*");
  }, [view, opened, threads, current, pin.spot, isMarking]);

  return (
    <iframe ref={frame} className="site-frame" title={view.title} src={view.parts[0]?.file} allow="fullscreen *" />
  );
}
