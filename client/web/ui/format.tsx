import type { ReactElement } from "react";

const relative = new Intl.RelativeTimeFormat("en", { style: "short" });
const day = new Intl.DateTimeFormat("en", { dateStyle: "medium" });

function ago(at: string): string {
  const minutes = Math.floor((Date.now() - Date.parse(at)) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return relative.format(-minutes, "minute");
  return minutes < 24 * 60 ? relative.format(-Math.floor(minutes / 60), "hour") : day.format(new Date(at));
}

export function When({ at }: { at: string }): ReactElement {
  return (
    <time dateTime={at} title={new Date(at).toLocaleString()}>
      {ago(at)}
    </time>
  );
}

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const compact = new Intl.NumberFormat("en", { notation: "compact" });

export const percent = (part: number, whole: number): string =>
  whole > 0 ? `${Math.round((100 * part) / whole)}%` : "–";

export const duration = (ms: number): string =>
  ms < 1_000 ? `${Math.round(ms)} ms` : `${Number((ms / 1_000).toPrecision(3))} s`;

export function fileSize(bytes: number): string {
  const permission = Math.min(3, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${Number((bytes / 1000 ** permission).toPrecision(3))} ${["bytes", "kB", "MB", "GB"][permission]}`;
}

export const timecode = (seconds: number): string =>
  `${Math.floor(seconds / 60)}:${(Math.floor((seconds % 60) * 10) / 10).toFixed(1).padStart(4, "0")}`;

export const capitalized = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);
