import type { Command, CommandList } from "../../state/command.ts";
import { MAKE } from "../make/commands.ts";
import { ADD_DRAWING, PICTURE } from "../pictures/commands.ts";
import { ARRANGE, COLOUR } from "./arrange-commands.tsx";
import { ADD, EDIT, UNDO } from "./edit-commands.ts";
import { NODE, VERSIONS } from "./node-commands.ts";
import { PROJECT, RECOVER } from "./project-commands.ts";
import { OPEN_LIBRARY, STRATEGIES } from "./strategy-commands.ts";
import { VIEW, WINDOW } from "./view-commands.ts";

export const COMMANDS = {
  Add: [...ADD, ADD_DRAWING],
  Node: [...NODE, ...STRATEGIES],
  Picture: PICTURE,
  Make: MAKE,
  Versions: [...VERSIONS, ...RECOVER],
  Edit: EDIT,
  Undo: UNDO,
  Arrange: ARRANGE,
  Colour: COLOUR,
  View: VIEW,
  Window: WINDOW,
  Project: [...PROJECT, OPEN_LIBRARY],
} satisfies Record<string, (Command | CommandList)[]>;

export const ALL_COMMANDS: Command[] = Object.values(COMMANDS)
  .flat()
  .filter((command) => typeof command !== "function");

export function commandById(id: string): Command {
  const command = ALL_COMMANDS.find((command) => command.id === id);
  if (!command) throw new Error(`There is no command "${id}".`);
  return command;
}
