import { type ReactElement, useMemo } from "react";
import { type SharedSource, useSourceText } from "../frame/shared-source.ts";
import { LiveArea } from "./LiveArea.tsx";
import { notesIn } from "./notes.ts";

export function NotesField({ shared, mayEdit }: { shared: SharedSource; mayEdit: boolean }): ReactElement {
  const source = useSourceText(shared);
  const notes = useMemo(() => notesIn(source), [source]);
  return (
    <LiveArea
      className="speaker-notes"
      aria-label="Speaker notes"
      placeholder={mayEdit ? "Speaker notes" : "No speaker notes"}
      readOnly={!mayEdit}
      text={notes.text}
      onEdit={(change) => shared.splice(notes.edit(change), "notes")}
    />
  );
}
