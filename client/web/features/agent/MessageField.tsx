import { ArrowUp } from "lucide-react";
import { type ReactElement, useState } from "react";
import { useWorkspace } from "../../state/context.ts";
import { IconButton } from "../../ui/Button.tsx";
import { attempt } from "../../ui/notices.tsx";
import { sendOnEnter, useUnsent } from "../../ui/use-unsent.ts";

interface MessageFieldProps {
  /** Identifies this field's unsent text in local storage. */
  name: string;
  label: string;
  hint: string;
  focused?: boolean;
  onSend(text: string): Promise<unknown>;
}

/** A text field that sends a message, and clears only once the server has accepted it. */
export function MessageField({ name, label, hint, focused, onSend }: MessageFieldProps): ReactElement {
  const [text, keep] = useUnsent(`${useWorkspace().project.id} ${name}`);
  const [sending, setSending] = useState(false);
  const ready = text.trim() !== "" && !sending;
  async function send(): Promise<void> {
    if (!ready) return;
    setSending(true);
    await attempt(() => onSend(text.trim()).then(() => keep("")));
    setSending(false);
  }
  return (
    <div className="row message-field">
      <textarea
        className="grow"
        aria-label={label}
        placeholder={hint}
        rows={1}
        value={text}
        readOnly={sending}
        // biome-ignore lint/a11y/noAutofocus: its panel was opened in order to type here
        autoFocus={focused}
        onChange={({ target }) => keep(target.value)}
        onKeyDown={sendOnEnter(send)}
      />
      <IconButton icon={ArrowUp} label="Send" disabled={!ready} onClick={send} />
    </div>
  );
}
