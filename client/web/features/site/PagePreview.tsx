import "./site.css";
import { type ReactElement, useEffect, useLayoutEffect, useRef, useState } from "react";
import { BASE_PATH } from "../../ui/mount.ts";

const SETTLE_MS = 400;

/** The frame asks for its HTML each time it loads. It loads again whenever its card is reordered in the DOM. */
function Frame({ html, title }: { html: string; title: string }): ReactElement {
  const frame = useRef<HTMLIFrameElement>(null);
  useLayoutEffect(() => {
    const send = ({ source, data }: MessageEvent): void => {
      const target = frame.current?.contentWindow;
      // The frame's origin is opaque, so only "*" matches it.
      if (source === target && data === "preview-ready") target?.postMessage(html, "*");
    };
    addEventListener("message", send);
    return () => removeEventListener("message", send);
  }, [html]);
  return <iframe ref={frame} src={`${BASE_PATH}/preview.html`} sandbox="allow-scripts" title={title} tabIndex={-1} />;
}

/** A page, running in an origin of its own. It reloads once typing pauses. */
export function PagePreview({ html, title }: { html: string; title: string }): ReactElement {
  const [settled, setSettled] = useState(html);
  useEffect(() => {
    const timer = setTimeout(setSettled, SETTLE_MS, html);
    return () => clearTimeout(timer);
  }, [html]);
  return (
    <div className="page-preview">
      <Frame key={settled} html={settled} title={title} />
    </div>
  );
}
