import { Pause, Play, RotateCcw } from "lucide-react";
import { type ReactElement, useEffect, useState } from "react";
import { IconButton } from "../../ui/Button.tsx";

/** The time since the window opened, which can be paused and reset, and the time of day. */
export function Timer(): ReactElement {
  const [now, setNow] = useState(Date.now);
  const [{ from, pausedAt }, setClock] = useState<{ from: number; pausedAt?: number }>({ from: now });
  useEffect(() => {
    const ticking = setInterval(() => setNow(Date.now()), 250);
    return () => clearInterval(ticking);
  }, []);
  const seconds = Math.floor(((pausedAt ?? now) - from) / 1_000);
  return (
    <div className="row speaker-timer">
      <strong role="timer">{`${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`}</strong>
      <IconButton
        icon={pausedAt ? Play : Pause}
        label={pausedAt ? "Resume the timer" : "Pause the timer"}
        onClick={() => setClock(pausedAt ? { from: from + now - pausedAt } : { from, pausedAt: now })}
      />
      <IconButton
        icon={RotateCcw}
        label="Reset the timer"
        onClick={() => setClock({ from: now, pausedAt: pausedAt && now })}
      />
      <time className="grow">{new Date(now).toLocaleTimeString(undefined, { timeStyle: "short" })}</time>
    </div>
  );
}
