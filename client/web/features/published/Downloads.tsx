import { Download } from "lucide-react";
import type { ReactElement } from "react";
import type { PublishedView } from "../../../../schema/publication-api.ts";

const LABEL = (
  <>
    <Download /> <span className="on-wide">Download</span>
  </>
);

export function Downloads({ downloads }: Pick<PublishedView, "downloads">): ReactElement | undefined {
  const [first, second] = downloads;
  if (!first) return undefined;
  if (!second) {
    return (
      <a className="button button-plain" href={first.file} aria-label="Download">
        {LABEL}
      </a>
    );
  }
  return (
    <>
      <button type="button" className="button button-plain" aria-label="Download" popoverTarget="downloads">
        {LABEL}
      </button>
      <nav id="downloads" popover="auto" aria-label="Downloads">
        {downloads.map(({ file, title }) => (
          <a key={file} className="button" href={file}>
            <Download /> {title}
          </a>
        ))}
      </nav>
    </>
  );
}
