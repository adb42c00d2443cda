import "./presenting.css";
import { Eye, NotebookText, X } from "lucide-react";
import { type ReactElement, useEffect, useEffectEvent, useRef } from "react";
import { createPortal } from "react-dom";
import type { DeckSource } from "../../../../projections/render/deck/deck.ts";
import { useWatch, useWorkspace } from "../../state/context.ts";
import { projectLink } from "../../state/route.ts";
import type { Presentation } from "../../state/state.ts";
import { Button } from "../../ui/Button.tsx";
import { notify } from "../../ui/notices.tsx";
import type { DeckViewer } from "../deck/viewer/viewer.ts";
import { presenterIn } from "./presenters.ts";
import { Stage } from "./Stage.tsx";
import { useDeck } from "./use-deck.ts";
import { channelOf, type ShownSlide, useShownSlide } from "./use-shown-slide.ts";

/** Tells others which slide is shown, and opens the speaker's window. */
function SpeakerControls({ deck, slide }: { deck: string; slide?: string }): ReactElement {
  const { collaborators, project } = useWorkspace();
  const isPast = useWatch(({ past }) => past !== undefined);
  const speaker = useRef<Window | null>(null);
  useEffect(() => {
    collaborators.show({ presenting: slide && !isPast ? { deck, slide } : undefined });
    return () => collaborators.show({ presenting: undefined });
  }, [collaborators, deck, slide, isPast]);

  function openNotes(): void {
    if (speaker.current?.closed === false) speaker.current.focus();
    else
      speaker.current = window.open(
        projectLink(project.id, { speaker: deck }),
        "_blank",
        "popup,width=1100,height=680",
      );
    if (!speaker.current)
      notify({ text: "The browser blocked the speaker's window. Allow pop-ups here.", failed: true });
  }
  const press = useEffectEvent(({ key, ctrlKey, metaKey, altKey }: KeyboardEvent) => {
    if (key.toLowerCase() === "s" && !ctrlKey && !metaKey && !altKey) openNotes();
  });
  useEffect(() => {
    addEventListener("keydown", press);
    return () => {
      removeEventListener("keydown", press);
      speaker.current?.close();
    };
  }, []);
  return (
    <Button icon={NotebookText} aria-keyshortcuts="S" onClick={openNotes}>
      Speaker's window
    </Button>
  );
}

/** Goes wherever the presenter goes. A follower may look at other slides meanwhile. */
function FollowerControls({
  actor,
  deck,
  slide,
  goTo,
}: { actor: string; deck: string; slide?: string } & Pick<ShownSlide, "goTo">): ReactElement {
  const workspace = useWorkspace();
  const theirs = useWatch((state) => presenterIn(state, actor)?.presenting);
  const { name } = workspace.person(actor);
  const catchUp = useEffectEvent((to: { deck: string; slide: string }) => {
    if (to.deck === deck) goTo(to.slide);
    else workspace.set({ presentation: { ...workspace.state.presentation, ...to } });
  });
  useEffect(() => theirs && catchUp(theirs), [theirs]);
  if (!theirs || theirs.slide === slide)
    return <p role="status">{theirs ? `Following ${name}` : `${name} has stopped presenting`}</p>;
  return (
    <Button icon={Eye} onClick={() => goTo(theirs.slide)}>
      Back to {name}'s slide
    </Button>
  );
}

function Show({ presentation, source }: { presentation: Presentation; source: DeckSource }): ReactElement {
  const workspace = useWorkspace();
  const { deck, slide: start, follows, isFromStudio } = presentation;
  const channel = follows ? undefined : channelOf(workspace.project.id, deck);
  const { index, show, goTo } = useShownSlide(source, start ?? source.slides[0]?.id, channel);
  const slide = source.slides[index]?.id;

  function end(): void {
    if (isFromStudio && slide) workspace.select([slide]);
    workspace.set({ presentation: undefined, dialog: isFromStudio ? "studio" : undefined });
  }
  const press = useEffectEvent(({ key }: KeyboardEvent) => key === "Escape" && end());
  useEffect(() => {
    const screen = document.querySelector(".screen");
    screen?.toggleAttribute("inert", true);
    addEventListener("keydown", press);
    return () => {
      screen?.toggleAttribute("inert", false);
      removeEventListener("keydown", press);
    };
  }, []);
  // A browser may refuse the full screen. The slides then fill the window.
  const enlarge = (viewer: DeckViewer): void => {
    if (!follows && document.fullscreenEnabled) viewer.toggleFullScreen().catch(() => undefined);
  };

  return createPortal(
    <div className="presenting" role="dialog" aria-modal aria-label={`Presenting ${source.title}`}>
      <Stage deck={source} index={index} onShow={show} onOpen={enlarge} plays>
        <div className="presenting-bar row">
          {follows ? (
            <FollowerControls actor={follows} {...{ deck, slide, goTo }} />
          ) : (
            <SpeakerControls deck={deck} slide={slide} />
          )}
          <Button icon={X} aria-keyshortcuts="Escape" onClick={end}>
            {follows ? "Leave" : "End"}
          </Button>
        </div>
      </Stage>
    </div>,
    document.body,
  );
}

/** A deck over the whole window, for its presenter or for someone who follows them. */
export default function Presenting({ presentation }: { presentation: Presentation }): ReactElement | null {
  const workspace = useWorkspace();
  const source = useDeck(presentation.deck);
  useEffect(() => {
    if (source) return;
    notify({ text: "There are no slides to present." });
    workspace.set({ presentation: undefined });
  }, [workspace, source]);
  return source && <Show key={presentation.deck} presentation={presentation} source={source} />;
}
