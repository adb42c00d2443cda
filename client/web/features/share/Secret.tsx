import type { ReactElement } from "react";
import { CopyButton } from "../../ui/Button.tsx";

const IS_LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);

export const LoopbackNote = ({ link }: { link: string }): ReactElement | false =>
  IS_LOOPBACK &&
  link.startsWith(location.origin) && (
    <p className="muted small">
      This link works only on this computer. To let others in, start the server with <code>--host</code> and an address
      that they can reach.
    </p>
  );

/** A link or a token that the server has just made, and keeps only a hash of. */
export function Secret({ label, value }: { label: string; value: string }): ReactElement {
  return (
    <div className="stack secret" role="status">
      <p>
        <strong>{label}.</strong> It is shown only this once.
      </p>
      <div className="row">
        <input className="grow" readOnly aria-label={label} value={value} onFocus={({ target }) => target.select()} />
        <CopyButton text={value} />
      </div>
      <LoopbackNote link={value} />
    </div>
  );
}
