import { CirclePlay, LoaderCircle } from "lucide-react";
import { type ReactElement, useTransition } from "react";
import type { Api } from "../../../sdk/index.ts";
import { attempt } from "../../ui/notices.tsx";
import { openDemo } from "./actions.ts";

export function DemoCard({ api }: { api: Api }): ReactElement {
  const [opening, open] = useTransition();
  return (
    <li className="demo-card">
      <button type="button" disabled={opening} onClick={() => open(() => attempt(() => openDemo(api)))}>
        {opening ? <LoaderCircle className="spin" /> : <CirclePlay />}
        <strong>Watch the demo</strong>
        <span className="muted">Two scripted agents work beside you for a minute.</span>
      </button>
    </li>
  );
}
