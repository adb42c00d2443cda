import "../text/editor.css";
import type { Extension } from "@codemirror/state";
import { type ReactElement, useLayoutEffect, useRef } from "react";
import { useWorkspace } from "../../state/context.ts";
import type { SharedSource } from "../frame/shared-source.ts";
import { codeField } from "../text/code-field.ts";
import type { TextField } from "../text/field.ts";

/** With a caret, the field takes the focus. */
export interface FieldSetup {
  caret?: number;
  extensions: Extension;
}

interface SourceFieldProps {
  shared: SharedSource;
  language: "HTML" | "Markdown" | "code";
  /** Called as the field opens. */
  setUp?(): FieldSetup;
}

/** A node's shared text in CodeMirror, with everyone's carets. */
export function SourceField({ shared, language, setUp }: SourceFieldProps): ReactElement {
  const workspace = useWorkspace();
  const host = useRef<HTMLDivElement>(null);
  // biome-ignore lint/correctness/useExhaustiveDependencies: `setUp` only says how the field opens
  useLayoutEffect(() => {
    const parent = host.current;
    if (!parent) return undefined;
    const { editor } = shared;
    const open = (): TextField => {
      const { caret, extensions } = setUp?.() ?? {};
      const opened = codeField(
        { workspace, editor, source: language, parent },
        { anchor: caret ?? 0, head: caret ?? 0 },
        extensions,
      );
      if (caret !== undefined) opened.focus();
      return opened;
    };
    let field = open();
    const reopen = (): void => {
      field.destroy();
      field = open();
    };
    editor.on("restart", reopen);
    return () => {
      editor.off("restart", reopen);
      field.destroy();
    };
  }, [workspace, shared, language]);
  return <div ref={host} className="editor" data-source={language} onFocusCapture={() => shared.step()} />;
}
