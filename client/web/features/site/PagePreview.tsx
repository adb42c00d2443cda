import "./site.css";
import { type ReactElement, useEffect, useRef, useState } from "react";

const SETTLE_MS = 400;

function Frame({ html, title }: { html: string; title: string }): ReactElement {
  const sent = useRef(false);
  return (
    <iframe
      src="/preview.html"
      sandbox="allow-scripts"
      title={title}
      tabIndex={-1}
      onLoad={({ currentTarget }) => {
        // Writing the page makes the frame load a second time. Its origin is opaque, so no name matches it.
        if (!sent.current) currentTarget.contentWindow?.postMessage(html, "*");
        sent.current = true;
      }}
    />
  );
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
