import { type ReactElement, useEffect, useLayoutEffect, useRef, useState } from "react";
import { BASE_PATH } from "../../ui/mount.ts";
import { filesAt, startingDocument } from "./files.ts";
import type { FrameEditing, FrameReport, FrameUpdate } from "./inside/messages.ts";

/** A whole HTML document, and the addresses in it that the app fetches on its behalf. */
export interface FramedDocument {
  html: string;
  addresses: string[];
}

interface HtmlFrameProps {
  shown: FramedDocument;
  title: string;
  /** A script that loops stops every frame in the tab, and in some browsers the tab. So a person has to ask for this. */
  runsScripts?: boolean;
  /** Lets a person point at elements and edit them. The HTML must be annotated. */
  editing?: FrameEditing;
  onReport?(report: FrameReport, frame: HTMLIFrameElement): void;
}

function Frame({ shown, title, runsScripts = false, editing, onReport }: HtmlFrameProps): ReactElement {
  const frame = useRef<HTMLIFrameElement>(null);
  // A frame loads again whenever it is moved in the DOM.
  const [loads, setLoads] = useState(0);
  // The frame's origin is opaque, so only "*" matches it.
  const send = (message: FrameUpdate | string): void => frame.current?.contentWindow?.postMessage(message, "*");

  useLayoutEffect(() => {
    const receive = ({ source, data }: MessageEvent<FrameReport | "preview-ready">): void => {
      if (source !== frame.current?.contentWindow) return;
      if (data === "preview-ready") void startingDocument(runsScripts).then(send);
      else if (data?.type === "ready") setLoads(loads + 1);
      else onReport?.(data, frame.current);
    };
    addEventListener("message", receive);
    return () => removeEventListener("message", receive);
  });

  // biome-ignore lint/correctness/useExhaustiveDependencies: `send` reads only a ref
  useEffect(() => {
    if (loads === 0) return undefined;
    let isLatest = true;
    void filesAt(shown.addresses).then((files) => isLatest && send({ html: shown.html, files, runsScripts, editing }));
    return () => {
      isLatest = false;
    };
  }, [loads, shown, runsScripts, editing]);

  return <iframe ref={frame} src={`${BASE_PATH}/preview.html`} sandbox="allow-scripts" title={title} tabIndex={-1} />;
}

/**
 * Shows authored HTML in an origin of its own, with no network. Without scripts, a change is patched into the open
 * document. With them, it loads afresh.
 */
export const HtmlFrame = (props: HtmlFrameProps): ReactElement => (
  <Frame key={props.runsScripts ? props.shown.html : ""} {...props} />
);
