import { X } from "lucide-react";
import type { ReactElement } from "react";
import { create } from "zustand";
import { Button, CopyButton, IconButton } from "./Button.tsx";
import { focusBoard } from "./focus.ts";
import { BASE_PATH } from "./mount.ts";
import { store } from "./storage.ts";

const SHOWN_MS = 7_000;
const KEPT = `pentimento${BASE_PATH}:words:`;

interface Notice {
  id: string;
  text: string;
  failed?: boolean;
  /** Reports work in progress, and stays until it is replaced or dismissed. */
  pending?: boolean;
  /** What someone typed that did not land. It stays, across reloads, until they dismiss it. */
  words?: string;
  /** The ids of the nodes and comments that `words` were meant for. */
  about?: string[];
  /** The user was typing `words`, and goes on typing in the notice. */
  takesKeys?: boolean;
  /** Answers by their labels. The notice stays until one is chosen or it is dismissed. */
  choices?: Record<string, () => unknown>;
}

const useNotices = create<{ notices: Notice[] }>(() => ({
  notices: Object.keys(localStorage)
    .filter((key) => key.startsWith(KEPT))
    .map((key) => ({ ...JSON.parse(localStorage.getItem(key) ?? ""), takesKeys: false })),
}));

export function dismiss(id: string): void {
  store(KEPT + id);
  useNotices.setState(({ notices }) => ({ notices: notices.filter((notice) => notice.id !== id) }));
}

export function dismissAbout(id: string): void {
  for (const notice of useNotices.getState().notices) if (notice.about?.includes(id)) dismiss(notice.id);
}

/** A notice replaces an earlier one with the same id, which is its text unless one is given. */
export function notify(given: Omit<Notice, "id"> & { id?: string }): void {
  const notice = { id: given.text, ...given };
  useNotices.setState(({ notices }) => ({ notices: [...notices.filter(({ id }) => id !== notice.id), notice] }));
  if (notice.words || notice.takesKeys) store(KEPT + notice.id, JSON.stringify(notice));
  else if (!notice.pending && !notice.choices)
    setTimeout(() => useNotices.getState().notices.includes(notice) && dismiss(notice.id), SHOWN_MS);
}

export function messageOf(error: unknown): string {
  // This is how `fetch` and `import` report a lost connection, in each browser's words.
  if (error instanceof TypeError && /fetch|load failed|module/i.test(error.message))
    return "The server cannot be reached.";
  return error instanceof Error ? error.message : String(error);
}

/** Runs a user's action, and shows a notice if it fails. */
export async function attempt<Result>(work: () => Result): Promise<Awaited<Result> | undefined> {
  try {
    return await work();
  } catch (error) {
    notify({ text: messageOf(error), failed: true });
  }
}

function focusAtEnd(field: HTMLTextAreaElement | null): void {
  field?.focus();
  field?.setSelectionRange(field.value.length, field.value.length);
}

export function Notices(): ReactElement {
  const { notices } = useNotices();
  return (
    <section className="notices stack" aria-label="Notices" aria-live="polite">
      {notices.map(({ id, text, failed, words = "", about, takesKeys, choices }) => (
        <div key={id} className="notice floating stack" role={failed ? "alert" : "status"}>
          <div className="row">
            <p className={failed ? "grow problem" : "grow"}>{text}</p>
            <IconButton icon={X} label="Dismiss" onClick={() => dismiss(id)} />
          </div>
          {choices && (
            <div className="row">
              {Object.entries(choices).map(([label, choose]) => (
                <Button
                  key={label}
                  onClick={() => {
                    dismiss(id);
                    void attempt(choose);
                  }}
                >
                  {label}
                </Button>
              ))}
            </div>
          )}
          {(words || takesKeys) && (
            <div className="stack">
              <textarea
                ref={takesKeys ? focusAtEnd : undefined}
                readOnly={!takesKeys}
                aria-label="Your words"
                value={words}
                onChange={({ target }) => notify({ id, text, failed, about, takesKeys, words: target.value })}
                onKeyDown={({ key }) => key === "Escape" && focusBoard()}
              />
              <CopyButton text={words} label="Copy your words" />
            </div>
          )}
        </div>
      ))}
    </section>
  );
}
