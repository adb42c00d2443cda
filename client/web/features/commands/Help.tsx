import "./palette.css";
import type { ReactElement } from "react";
import { Dialog } from "../../ui/Dialog.tsx";
import { formatKeys } from "../../ui/keys.ts";
import { COMMANDS } from "./commands.ts";

const GESTURES: [string, string][] = [
  ["Select the next node", "Alt+Arrow"],
  ["Select it too", "Alt+Shift+Arrow"],
  ["Move the selection, or pan", "Arrow"],
  ["Resize", "Mod+Arrow"],
  ["In larger steps", "Shift"],
  ["Pan", "Space+Drag"],
  ["Zoom", "Mod+Wheel"],
  ["Drag without snapping", "Mod+Drag"],
  ["Stop typing, or deselect", "Escape"],
];

export function Help({ onClose }: { onClose(): void }): ReactElement {
  const sections = Object.entries(COMMANDS).map(([name, commands]) => ({
    name,
    rows: commands.flatMap((command): [string, string][] =>
      typeof command !== "function" && command.keys?.[0] ? [[command.title, command.keys[0]]] : [],
    ),
  }));
  return (
    <Dialog title="Keyboard shortcuts" width={900} onClose={onClose}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to scroll it */}
      <div className="help" tabIndex={0}>
        {[{ name: "On the canvas", rows: GESTURES }, ...sections]
          .filter(({ rows }) => rows.length > 0)
          .map(({ name, rows }) => (
            <section key={name}>
              <h3>{name}</h3>
              <dl>
                {rows.map(([title, keys]) => (
                  <div key={title} className="row">
                    <dt className="grow">{title}</dt>
                    <dd>
                      <kbd>{formatKeys(keys)}</kbd>
                    </dd>
                  </div>
                ))}
              </dl>
            </section>
          ))}
      </div>
    </Dialog>
  );
}
