import { type DragEvent, type HTMLAttributes, useState } from "react";

/**
 * Props for an element that takes dropped files. Without `onFiles`, a drop is ignored and the browser opens nothing.
 */
export function useFileDrop(
  onFiles?: (files: File[], event: DragEvent) => unknown,
): HTMLAttributes<HTMLElement> & { "data-dropping"?: true } {
  const [dropping, setDropping] = useState(false);
  return {
    "data-dropping": dropping || undefined,
    onDragOver(event) {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      event.dataTransfer.dropEffect = onFiles ? "copy" : "none";
      setDropping(onFiles !== undefined);
    },
    onDragLeave: () => setDropping(false),
    onDrop(event) {
      if (event.dataTransfer.files.length === 0) return;
      event.preventDefault();
      setDropping(false);
      onFiles?.([...event.dataTransfer.files], event);
    },
  };
}
