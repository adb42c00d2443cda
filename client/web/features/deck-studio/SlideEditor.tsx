import { MessageSquare, Scissors, Sparkles } from "lucide-react";
import type { ReactElement } from "react";
import { isDesigned } from "../../../../projections/render/deck/deck.ts";
import type { Warning } from "../../../../schema/warning.ts";
import type { Node } from "../../../sdk/index.ts";
import { useWatch, useWorkspace } from "../../state/context.ts";
import { startTool } from "../../state/runs.ts";
import { Button, IconButton } from "../../ui/Button.tsx";
import { useLibraries } from "../../ui/loading-libraries.ts";
import { useAttempt } from "../../ui/use-attempt.ts";
import { cachedLayout, SlideView } from "../deck/SlideView.tsx";
import type { SharedSource } from "../frame/shared-source.ts";
import { DesignedStage } from "./DesignedStage.tsx";
import { MarkdownStage } from "./MarkdownStage.tsx";
import { NotesField } from "./NotesField.tsx";
import type { SideTab } from "./SidePanel.tsx";
import type { StageProps } from "./stage.ts";
import type { OpenDeck } from "./use-open-deck.ts";

interface SlideEditorProps extends Pick<StageProps, "onPoint"> {
  open: OpenDeck;
  node: Node;
  /** Missing for a slide of the past, which is only shown. */
  shared?: SharedSource;
  /** Of the last export. */
  warnings: Warning[];
  onTab(tab: SideTab): void;
}

/** The slide on the stage, with its tools, its problems and its notes. */
export function SlideEditor({
  open,
  node,
  shared,
  warnings,
  onPoint,
  onTab,
}: SlideEditorProps): ReactElement | undefined {
  const workspace = useWorkspace();
  const attemptOnce = useAttempt();
  const mayEdit = useWatch(() => workspace.mayChange(node, "text.edited"));
  const { source: deck, slides, index } = open;
  const slide = deck.slides[index];
  useLibraries();
  if (!slide) return undefined;
  const laid = isDesigned(slide) ? undefined : cachedLayout(slide, deck.style);
  const Stage = laid ? MarkdownStage : DesignedStage;
  const isOwn = ({ node: about }: Warning): boolean => about === node.id || !slides.some(({ id }) => id === about);
  const problems = new Set([...(laid?.problems ?? []), ...warnings.filter(isOwn).map(({ detail }) => detail)]);
  function turnTo(tab: SideTab): void {
    onTab(tab);
    requestAnimationFrame(() => document.querySelector<HTMLElement>(".studio-side textarea")?.focus());
  }
  return (
    <div className="studio-main">
      {shared ? (
        <Stage {...{ node, slide, deck, shared, mayEdit, onPoint }} isNew={open.isNew} number={index + 1}>
          {workspace.may("comment.added") && (
            <IconButton icon={MessageSquare} label="Comment on this" onClick={() => turnTo("comments")} />
          )}
          {workspace.may("run.started") && (
            <IconButton icon={Sparkles} label="Ask the agent about this" onClick={() => turnTo("agent")} />
          )}
        </Stage>
      ) : (
        <div className="deck-stage">
          <div className="stage-slide">
            {workspace.state.past && <SlideView slide={slide} deck={deck} number={index + 1} />}
          </div>
        </div>
      )}
      {problems.size > 0 && (
        <div className="row slide-warnings" role="status">
          <ul className="grow" aria-label="Warnings">
            {[...problems].map((problem) => (
              <li key={problem}>{problem}</li>
            ))}
          </ul>
          {laid && (laid.load > 1 || !laid.titleFits) && workspace.may("run.started") && (
            <Button
              icon={Scissors}
              onClick={() => attemptOnce(() => startTool(workspace, "fit_slides", { work: node.id }))}
            >
              Split it
            </Button>
          )}
        </div>
      )}
      {shared && <NotesField shared={shared} mayEdit={mayEdit} />}
    </div>
  );
}
