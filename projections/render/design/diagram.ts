import type { Box } from "../../values/geometry.ts";
import { Pending } from "../../values/pending.ts";
import type { Drawing } from "./shapes.ts";
import type { Theme } from "./theme.ts";

let loaded: typeof import("./diagram-shapes.ts") | undefined;

/**
 * Draws a Mermaid diagram, or throws `Refused`. Mermaid is loaded for the first diagram, which throws `Pending`: a
 * worker then runs its job again, and the app draws again.
 */
export function drawDiagram(source: string, box: Box, theme: Theme): Drawing {
  if (loaded) return loaded.diagramShapes(source, box, theme);
  const loading = import("./diagram-shapes.ts").then((module) => {
    loaded = module;
  });
  throw new Pending("Mermaid", loading);
}
