import { useEffect, useRef, useState } from "react";
import type { GuestComment, GuestReview, PublishedView } from "../../../../schema/publication-api.ts";
import { rememberName } from "./navigation.ts";

const POLL_MS = 8_000;

export type GuestDraft = Partial<Pick<GuestComment, "text" | "thread" | "pin" | "verdict">>;

export interface OpenReview extends GuestReview {
  /** Rejects with a sentence for the guest. */
  send(name: string, draft: GuestDraft): Promise<void>;
}

async function ask(init?: RequestInit): Promise<GuestReview> {
  const response = await fetch("comments", init).catch(() => {
    throw new Error("The server cannot be reached. Nothing was sent.");
  });
  const body = await response.json().catch(() => ({ detail: "The server did not answer. Try again." }));
  if (!response.ok) throw new Error(body.detail);
  return body;
}

/** The link's threads, which are read again while the page is in sight. */
export function useReview({ comments, version, guest }: PublishedView): OpenReview {
  const [review, setReview] = useState<GuestReview>({ version, threads: [], verdicts: [] });
  const sent = useRef(0);
  const remembered = useRef(guest);
  async function refresh(): Promise<void> {
    const before = sent.current;
    const fresh = document.hidden ? undefined : await ask().catch(() => undefined);
    // An answer that was under way while a comment was sent may lack it.
    if (fresh && before === sent.current) setReview(fresh);
  }
  // biome-ignore lint/correctness/useExhaustiveDependencies: `refresh` reads only a ref
  useEffect(() => {
    if (!comments) return undefined;
    const closing = new AbortController();
    const timer = setInterval(refresh, POLL_MS);
    document.addEventListener("visibilitychange", refresh, closing);
    void refresh();
    return () => {
      clearInterval(timer);
      closing.abort();
    };
  }, [comments]);
  async function send(name: string, draft: GuestDraft): Promise<void> {
    // A plain-text body needs no preflight request.
    const asking = ask({ method: "POST", body: JSON.stringify({ name, version, ...draft }) });
    asking.catch(refresh);
    setReview(await asking);
    sent.current++;
    if (name !== remembered.current) rememberName(name);
    remembered.current = name;
  }
  return { ...review, send };
}
