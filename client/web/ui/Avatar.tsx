import { Bot } from "lucide-react";
import type { ReactElement } from "react";
import type { Member } from "../../sdk/index.ts";

export type Person = Pick<Member, "actor" | "name" | "kind"> & { color: string };

/** Each carries white text at a contrast of 4.5 or more. */
const COLORS = ["#c2410c", "#0f766e", "#a21caf", "#1d6fc4", "#4d7c0f", "#be185d", "#7c3aed", "#a16207"];

/** Assigns colours in order of joining, so that no two in a small team share one. Agents take theirs from the end. */
export const colorAt = (index: number, kind: Member["kind"]): string =>
  COLORS.at((kind === "agent" ? -1 - index : index) % COLORS.length) ?? "";

const characters = new Intl.Segmenter();

function initialOf(name: string): string {
  const [first] = characters.segment(name.trim());
  return first?.segment.toUpperCase() ?? "?";
}

/** People are round and agents are square. */
export function Avatar({ person, size = 22 }: { person: Person; size?: number }): ReactElement {
  const { name, kind, color } = person;
  const style = { background: color, "--size": `${size}px` };
  return (
    <span className="avatar" data-kind={kind} style={style} role="img" aria-label={name} title={name}>
      {kind === "agent" ? <Bot /> : initialOf(name)}
    </span>
  );
}
