import { Ban, Check, CloudOff, LoaderCircle, type LucideIcon } from "lucide-react";
import { type ReactElement, useEffect, useState } from "react";
import type { Status } from "../../sdk/index.ts";
import { useWatch, useWorkspace } from "../state/context.ts";
import { counted } from "../ui/format.tsx";

/** "Saving" shows only after this long, so that the badge does not flicker at each key. */
const SLOW_MS = 600;

function appearanceOf(
  status: Status,
  pending: number,
  slow: boolean,
): { icon: LucideIcon; tone?: string; text: string } {
  const backlog = pending > 0 ? ` · ${counted(pending, "change")} waiting` : "";
  if (status === "denied") return { icon: Ban, tone: "bad", text: `No access${backlog}` };
  if (status !== "online") return { icon: CloudOff, tone: "warn", text: `Offline${backlog}` };
  return slow && pending > 0 ? { icon: LoaderCircle, text: "Saving" } : { icon: Check, text: "Saved" };
}

export function SyncBadge(): ReactElement {
  const { project } = useWorkspace();
  const { status, pending } = useWatch(({ status, pending }) => ({ status, pending }));
  const [slow, setSlow] = useState(false);
  const waiting = pending > 0;
  useEffect(() => {
    const timer = setTimeout(setSlow, waiting ? SLOW_MS : 0, waiting);
    return () => clearTimeout(timer);
  }, [waiting]);
  const { icon: Icon, tone, text } = appearanceOf(status, pending, slow);
  return (
    <span className="chip sync" role="status" data-tone={tone} data-pending={pending} title={project.denial?.detail}>
      <Icon className={text === "Saving" ? "spin" : undefined} /> {text}
    </span>
  );
}
