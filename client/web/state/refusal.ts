import { nameOf } from "../../../projections/canvas/naming.ts";
import type { Canvas } from "../../sdk/index.ts";

/** The bridge words a refusal for programs, with ids and event numbers. A person knows a node by its name. */
export const refusalForPeople = ({ nodes }: Canvas, detail: string): string =>
  detail.replace(/ at event \d+, after basedOn \d+/, " meanwhile").replace(/(?:node )?"([^"]+)"/gi, (quoted, id) => {
    const node = nodes.get(id);
    return node ? `“${nameOf(node)}”` : quoted;
  });
