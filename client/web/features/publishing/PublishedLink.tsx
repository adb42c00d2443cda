import { ExternalLink, Link2Off, RefreshCw, TextCursorInput } from "lucide-react";
import type { ReactElement } from "react";
import type { PublicationChange, PublicationListing } from "../../../sdk/index.ts";
import { useWatch, useWorkspace } from "../../state/context.ts";
import { ask, confirmed } from "../../ui/ask.tsx";
import { Button, CopyButton, IconButton } from "../../ui/Button.tsx";
import { When } from "../../ui/format.tsx";
import { attempt } from "../../ui/notices.tsx";
import { VerdictChip } from "../comments/VerdictChip.tsx";
import { saved, tellWarnings } from "./actions.ts";

const DAY_MS = 86_400_000;
const LIFETIMES = { "Expires in a day": 1, "Expires in a week": 7, "Expires in 30 days": 30 };
const CLOSED = { expired: "Expired", withdrawn: "Its node is deleted", revoked: "Revoked" };

function Terms({
  link,
  onChange,
}: {
  link: PublicationListing;
  onChange(change: PublicationChange): void;
}): ReactElement {
  const { expiresAt, status } = link;
  const until = expiresAt && new Date(expiresAt).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });
  const expireIn = (days: number): void =>
    onChange({ expiresAt: days > 0 ? new Date(Date.now() + days * DAY_MS).toISOString() : null });
  return (
    <div className="row wrap link-terms">
      <label className="row">
        <input type="checkbox" checked={link.comments} onChange={() => onChange({ comments: !link.comments })} />
        Comments
      </label>
      <label className="row">
        <input type="checkbox" checked={link.downloads} onChange={() => onChange({ downloads: !link.downloads })} />
        Downloads
      </label>
      <select aria-label="Expiry" value={until ? "set" : 0} onChange={({ target }) => expireIn(Number(target.value))}>
        {until && <option value="set">{`${status === "expired" ? "Expired" : "Until"} ${until}`}</option>}
        <option value={0}>Never expires</option>
        {Object.entries(LIFETIMES).map(([label, days]) => (
          <option key={label} value={days}>
            {label}
          </option>
        ))}
      </select>
    </div>
  );
}

export function PublishedLink({ link }: { link: PublicationListing }): ReactElement {
  const workspace = useWorkspace();
  const { project } = workspace;
  const { id, title, url, status } = link;
  const mayRevoke = useWatch(() => workspace.hasPermission("publication.revoked"));
  const change = (terms: PublicationChange): Promise<unknown> =>
    attempt(async () => {
      if (terms.version) await saved(workspace);
      tellWarnings(await project.api.publications.update(project.id, id, terms));
    });
  async function rename(): Promise<void> {
    const given = await ask({
      title: "The title that visitors see",
      field: { label: "Title", value: title, maxLength: 200 },
      action: "Rename",
    });
    if (given) await change({ title: given });
  }
  async function revoke(): Promise<void> {
    const detail = "The link stops working at once, and for good. Comments that guests made stay on the canvas.";
    if (await confirmed({ title: `Revoke the link to “${title}”?`, detail, action: "Revoke", danger: true }))
      await project.api.publications.revoke(project.id, id);
  }
  return (
    <li className="stack published-link" aria-label={title}>
      <div className="row">
        <div className="grow">
          <h3 className="clipped">{title}</h3>
          <p className="muted small clipped">
            {link.comments ? "For review" : "Published"} · {workspace.person(link.actor).name} · <When at={link.at} />
          </p>
        </div>
        {status !== "live" && <span className="chip">{CLOSED[status]}</span>}
        {url && <IconButton icon={TextCursorInput} label="Change the title" onClick={rename} />}
        {url && mayRevoke && <IconButton icon={Link2Off} label="Revoke the link" onClick={() => attempt(revoke)} />}
      </div>
      {link.verdicts.length > 0 && (
        <div className="row wrap pins">
          {link.verdicts.map((ruling) => (
            <VerdictChip key={ruling.guest} {...ruling} />
          ))}
        </div>
      )}
      {url && (
        <>
          <div className="row">
            <input className="grow" readOnly aria-label="Link" value={url} onFocus={({ target }) => target.select()} />
            <CopyButton text={url} />
            <a className="icon-button" href={url} target="_blank" rel="noreferrer" aria-label="Open the link">
              <ExternalLink />
            </a>
          </div>
          <Terms link={link} onChange={change} />
        </>
      )}
      {url && link.isOutdated && (
        <div className="row wrap">
          <p className="grow muted">The work has changed since this version.</p>
          <Button tone="primary" icon={RefreshCw} onClick={() => change({ version: "latest" })}>
            Update the link
          </Button>
        </div>
      )}
    </li>
  );
}
