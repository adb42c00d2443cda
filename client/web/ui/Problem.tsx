import type { ReactElement } from "react";
import { messageOf } from "./notices.tsx";

/** Shows a loading error, if there is one. */
export function Problem({ error }: { error: unknown }): ReactElement | undefined {
  return error === undefined ? undefined : <p className="problem">{messageOf(error)}</p>;
}
