import { type ReactElement, useEffect, useLayoutEffect } from "react";
import { useWorkspace } from "../../state/context.ts";
import { type SharedSource, useSharedSource } from "../frame/shared-source.ts";
import { type HtmlEditing, useHtmlEditing } from "../frame/use-html-editing.ts";
import { linkTypedPictures } from "../text/typed-pictures.ts";

/** A page is made of several nodes' texts. Each is opened by a component of its own, which draws nothing. */

export interface PartSession {
  shared: SharedSource;
  /** Of HTML that the page shows. */
  editing?: HtmlEditing;
}

interface OpenPartProps {
  node: string;
  isShownHtml: boolean;
  onChange(node: string, session?: PartSession): void;
}

function HtmlPart({ shared, onChange }: Pick<OpenPartProps, "onChange"> & { shared: SharedSource }): undefined {
  const editing = useHtmlEditing(shared);
  const { annotated, frame, selected } = editing;
  // biome-ignore lint/correctness/useExhaustiveDependencies: `editing` is new on every render, and these are what it shows
  useLayoutEffect(
    () => onChange(shared.editor.node, { shared, editing }),
    [shared, onChange, annotated, frame, selected?.box],
  );
}

export function OpenPart({ node, isShownHtml, onChange }: OpenPartProps): ReactElement | undefined {
  const { project } = useWorkspace();
  const shared = useSharedSource(node);
  useLayoutEffect(() => {
    if (shared && !isShownHtml) onChange(node, { shared });
    return () => onChange(node);
  }, [node, shared, isShownHtml, onChange]);
  useEffect(() => {
    const opening = shared?.lastStep;
    return () => {
      if (shared && shared.lastStep !== opening) linkTypedPictures(project, node, shared.lastStep);
    };
  }, [project, node, shared]);
  return shared && isShownHtml ? <HtmlPart shared={shared} onChange={onChange} /> : undefined;
}
