import type { CSSProperties } from "react";

/** JSON Canvas names six presets and leaves their shades to each app. */
export const PRESETS: Record<string, { name: string; hex: string }> = {
  1: { name: "Red", hex: "#e5484d" },
  2: { name: "Orange", hex: "#ee7b2b" },
  3: { name: "Yellow", hex: "#dfae12" },
  4: { name: "Green", hex: "#30a46c" },
  5: { name: "Cyan", hex: "#12a0b8" },
  6: { name: "Purple", hex: "#8e5fd6" },
};

/** A node's colour is untrusted text, so only a preset or a hex colour may reach a style. */
export const hexOf = (color = ""): string | undefined =>
  /^#([\da-f]{3}){1,2}$/i.test(color) ? color : PRESETS[color]?.hex;

export const tinted = (color?: string): CSSProperties => ({ "--tint": hexOf(color) });
