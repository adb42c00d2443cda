import { create } from "zustand";
import { store } from "./storage.ts";

const KEY = "pentimento:theme";
const system = matchMedia("(prefers-color-scheme: dark)");

type Theme = "light" | "dark";

let chosen = localStorage.getItem(KEY) ?? undefined;

function current(): Theme {
  if (chosen === "light" || chosen === "dark") return chosen;
  return system.matches ? "dark" : "light";
}

export const useTheme = create<Theme>(current);

export function applyTheme(): void {
  document.documentElement.style.colorScheme = current();
  useTheme.setState(current(), true);
}

/** Switching back to the system's theme follows the system again. */
export function toggleTheme(): void {
  const next = current() === "dark" ? "light" : "dark";
  chosen = (next === "dark") === system.matches ? undefined : next;
  store(KEY, chosen);
  applyTheme();
}

system.addEventListener("change", applyTheme);
