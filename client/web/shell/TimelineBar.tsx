import type { ReactElement } from "react";
import { CommandButton } from "../features/commands/CommandButton.tsx";
import { Scrubber } from "../features/history/Scrubber.tsx";

export default function TimelineBar(): ReactElement {
  return (
    <Scrubber>
      <CommandButton id="checkpoint" />
      <CommandButton id="fork" />
    </Scrubber>
  );
}
