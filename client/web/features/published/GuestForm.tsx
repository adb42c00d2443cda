import { type ReactElement, type ReactNode, type SubmitEvent, useEffect, useState } from "react";
import type { GuestVerdict } from "../../../../schema/comment.ts";
import { LIMITS } from "../../../../schema/limits.ts";
import { warnBeforeLeaving } from "./navigation.ts";

export interface GuestName {
  value: string;
  set(name: string): void;
}

interface GuestFormProps {
  label: string;
  name: GuestName;
  asksName: boolean;
  onSend(text: string, verdict?: GuestVerdict): Promise<void>;
  /** The buttons. A submit button whose value is a verdict gives it, and needs no text. */
  children: ReactNode;
}

export function GuestForm({ label, name, asksName, onSend, children }: GuestFormProps): ReactElement {
  const [text, setText] = useState("");
  const [problem, setProblem] = useState<string>();
  const [isSending, setSending] = useState(false);
  const hasText = text.trim() !== "";
  useEffect(() => {
    const leaving = new AbortController();
    if (hasText) warnBeforeLeaving(leaving.signal);
    return () => leaving.abort();
  }, [hasText]);
  async function submit(event: SubmitEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault();
    const value = event.nativeEvent.submitter?.getAttribute("value");
    const verdict = value === "approved" || value === "changes" ? value : undefined;
    if (!verdict && !hasText) return event.currentTarget.querySelector("textarea")?.focus();
    if (isSending) return;
    setSending(true);
    setProblem(undefined);
    await onSend(text, verdict).then(
      () => setText(""),
      (error: Error) => setProblem(error.message),
    );
    setSending(false);
  }
  return (
    <form className="stack composer" aria-busy={isSending} onSubmit={submit}>
      {asksName && (
        <input
          aria-label="Your name"
          placeholder="Your name"
          autoComplete="name"
          required
          pattern=".*[\p{L}\p{N}].*"
          maxLength={60}
          value={name.value}
          onChange={({ target }) => name.set(target.value)}
        />
      )}
      <textarea
        aria-label={label}
        placeholder={label}
        dir="auto"
        maxLength={LIMITS.guestCommentLength}
        readOnly={isSending}
        value={text}
        onChange={({ target }) => setText(target.value)}
        onKeyDown={({ key, ctrlKey, metaKey, currentTarget }) =>
          key === "Enter" && (ctrlKey || metaKey) && currentTarget.form?.requestSubmit()
        }
      />
      {problem && (
        <p className="problem" role="alert">
          {problem}
        </p>
      )}
      {children}
    </form>
  );
}
