import "./fallback-page.css";
import { type ReactElement, useActionState } from "react";
import { Refused } from "../../../sdk/index.ts";
import { projectLink } from "../../state/route.ts";
import { signIn } from "../../state/tokens.ts";
import { Button } from "../../ui/Button.tsx";
import mark from "../../ui/mark.svg";
import { HOME } from "../../ui/mount.ts";
import { messageOf } from "../../ui/notices.tsx";

export function LoadingPage(): ReactElement {
  return (
    <main className="fallback-page" aria-busy>
      <img className="fallback-page-logo" src={mark} alt="Opening" width={44} height={44} />
    </main>
  );
}

/** People paste the whole link as often as the token. */
async function enter(_problem: string, form: FormData): Promise<string> {
  const typed = String(form.get("token")).trim();
  try {
    const project = await signIn(new URLSearchParams(typed.split("#")[1]).get("token") ?? typed);
    location.assign(project ? projectLink(project) : location.pathname + location.search);
    return "";
  } catch (error) {
    return messageOf(error);
  }
}

function SignIn(): ReactElement {
  const [problem, submit, busy] = useActionState(enter, "");
  return (
    <form action={submit} className="stack">
      <label className="field">
        Link or token
        <input name="token" type="password" autoComplete="off" required />
      </label>
      {problem && (
        <p role="alert" className="problem">
          {problem}
        </p>
      )}
      <Button type="submit" tone="primary" disabled={busy}>
        Sign in
      </Button>
      <p className="muted small">
        The server prints a sign-in link when it first starts. For someone else's project, ask them for an invitation.
      </p>
    </form>
  );
}

/** Replaces a page that cannot be shown: with the sign-in form if a token would help, and otherwise with the error. */
export function FallbackPage({ error }: { error?: unknown }): ReactElement {
  const code = error instanceof Refused ? error.code : undefined;
  const needsToken = error === undefined || code === "unauthenticated" || code === "forbidden";
  return (
    <main className="fallback-page">
      <div className="fallback-page-card stack">
        <img src={mark} alt="" width={44} height={44} />
        <h1>{needsToken ? "Sign in to Pentimento" : "This page could not be opened"}</h1>
        {error !== undefined && (
          <p className="muted" role="alert">
            {messageOf(error)}
          </p>
        )}
        {needsToken ? <SignIn /> : <Button onClick={() => location.reload()}>Try again</Button>}
        {error !== undefined && <a href={HOME}>All projects</a>}
      </div>
    </main>
  );
}
