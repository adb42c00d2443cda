import { useEffect, useState, useSyncExternalStore } from "react";
import * as Y from "yjs";
import type { Project, TextEditor } from "../../../sdk/index.ts";
import { useWorkspace } from "../../state/context.ts";
import { lastFirst, type Splice } from "./source/markup.ts";

let sources = 0;

/** A node's shared text, open for all the parts of a studio at once. */
export class SharedSource {
  readonly editor: TextEditor;
  /** Keeps apart the ids of several texts that one frame shows. */
  readonly #prefix = `${sources++}/`;
  readonly #options: { undoStep?: symbol };
  #step = Symbol();
  #activity?: string;

  constructor(project: Project, node: string) {
    this.#options = { undoStep: this.#step };
    this.editor = project.editText(node, this.#options);
  }

  /** Edits in a row that name the same activity are one step to undo. One that names none is a step of its own. */
  step(activity?: string): symbol {
    if (activity === undefined || activity !== this.#activity) this.#step = Symbol(activity);
    this.#options.undoStep = this.#step;
    this.#activity = activity;
    return this.#step;
  }

  /** The step that the last edit was part of. */
  get lastStep(): symbol {
    return this.#step;
  }

  read = (): string => this.editor.text.toString();

  splice(splices: Splice[], activity?: string): void {
    this.step(activity);
    this.#apply(splices);
  }

  /** For an edit that changes nothing that shows, and so is no step to undo. */
  spliceForGood(splices: Splice[]): void {
    this.#options.undoStep = undefined;
    this.#apply(splices);
    this.#options.undoStep = this.#step;
  }

  #apply(splices: Splice[]): void {
    const { text } = this.editor;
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
