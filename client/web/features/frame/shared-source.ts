import { useEffect, useState, useSyncExternalStore } from "react";
import * as Y from "yjs";
import type { Project, TextEditor } from "../../../sdk/index.ts";
import { useWorkspace } from "../../state/context.ts";
import { lastFirst, type Splice } from "./source/markup.ts";

let sources = 0;

/** A node's shared text, open for all the parts of a studio at once. */
export class SharedSource {
  readonly editor: TextEditor;
  readonly #options: { undoStep: symbol } = { undoStep: Symbol() };
  /** Keeps apart the ids of several texts that one frame shows. */
  readonly #prefix = `${sources++}/`;
  #activity?: string;

  constructor(project: Project, node: string) {
    this.editor = project.editText(node, this.#options);
  }

  /** Edits in a row that name the same activity are one step to undo. One that names none is a step of its own. */
  step(activity?: string): symbol {
    if (activity === undefined || activity !== this.#activity) this.#options.undoStep = Symbol(activity);
    this.#activity = activity;
    return this.#options.undoStep;
  }

  /** The step that the last edit was part of. */
  get lastStep(): symbol {
    return this.#options.undoStep;
  }

  read = (): string => this.editor.text.toString();

  splice(splices: Splice[], activity?: string): void {
    const { text } = this.editor;
    this.step(activity);
    text.doc?.transact(() => {
      for (const { from, to, insert } of lastFirst(splices)) {
        text.delete(from, to - from);
        text.insert(from, insert);
      }
    });
  }

  subscribe = (listener: () => void): (() => void) => {
    const { editor } = this;
    const watch = (): void => {
      editor.text.observe(listener);
      listener();
    };
    editor.on("restart", watch);
    watch();
    return () => {
      editor.off("restart", watch);
      editor.text.unobserve(listener);
    };
  };

  /** Names the character at an offset for good. */
  idAt = (offset: number): string => {
    const { item } = Y.createRelativePositionFromTypeIndex(this.editor.text, offset);
    return `${this.#prefix}${item?.client}:${item?.clock}`;
  };

  owns = (id: string): boolean => id.startsWith(this.#prefix);

  /** A position that presence can carry. */
  positionAt(offset: number): Record<string, unknown> {
    return Y.relativePositionToJSON(Y.createRelativePositionFromTypeIndex(this.editor.text, offset));
  }
}

export function useSharedSource(node: string | undefined): SharedSource | undefined {
  const { project } = useWorkspace();
  const [shared, setShared] = useState<SharedSource>();
  useEffect(() => {
    const opened = node && project.canvas.nodes.has(node) ? new SharedSource(project, node) : undefined;
    setShared(opened);
    return () => opened?.editor.close();
  }, [project, node]);
  return shared?.editor.node === node ? shared : undefined;
}

export const useSourceText = (shared: SharedSource): string => useSyncExternalStore(shared.subscribe, shared.read);
