import { Play } from "lucide-react";
import { type ReactElement, useEffect, useMemo, useState } from "react";
import { clip } from "../../../../projections/values/excerpt.ts";
import { IconButton } from "../../ui/Button.tsx";
import { type PlacedSlide, Scaled, useFramedSlide } from "../deck/DesignedSlide.tsx";
import { SlideView } from "../deck/SlideView.tsx";
import { HtmlFrame } from "../frame/HtmlFrame.tsx";
import { charactersOf } from "../frame/source/characters.ts";
import { type HtmlEditing, useHtmlEditing } from "../frame/use-html-editing.ts";
import { ElementTools } from "./ElementTools.tsx";
import type { Pointed, StageProps } from "./stage.ts";

const FILLED = "[data-footer], [data-slide-number], [data-slide-count], [data-chart]";
const LONGEST_QUOTE = 1_500;

export function pointedIn({ markup, selected }: HtmlEditing): Pointed | undefined {
  if (!selected?.box) return undefined;
  const { box, node, start, end } = selected;
  const words = charactersOf(markup, node, false)
    .map(({ value }) => value.replace(/[\u2028\u2029\ufffc]/, " "))
    .join("")
    .trim();
  const name = words
    ? `“${clip(words, 60)}”`
    : /^im/.test(node.tagName)
      ? "the selected picture"
      : "the selected element";
  return { box, name, quote: clip(markup.source.slice(start, end), LONGEST_QUOTE) };
}

interface EditedSlideProps {
  placed: PlacedSlide;
  editing: HtmlEditing;
  mayEdit: boolean;
  scale: number;
}

function EditedSlide({ placed, editing: { frame, onReport }, mayEdit, scale }: EditedSlideProps): ReactElement {
  const editing = useMemo(() => ({ ...frame, mayEdit, scale, filled: FILLED }), [frame, mayEdit, scale]);
  return <HtmlFrame shown={useFramedSlide(placed)} title="The slide" editing={editing} onReport={onReport} />;
}

/** A designed slide, edited by hand in its frame. */
export function DesignedStage({
  node,
  slide,
  deck: source,
  number,
  shared,
  mayEdit,
  children,
  onPoint,
}: StageProps): ReactElement {
  const editing = useHtmlEditing(shared);
  const [runsScripts, setRunning] = useState(false);
  const pointed = JSON.stringify(pointedIn(editing) ?? null);
  useEffect(() => {
    onPoint(JSON.parse(pointed) ?? undefined);
    return () => onPoint(undefined);
  }, [onPoint, pointed]);

  const { slides, ...deck } = source;
  const placed = { slide: { ...slide, text: editing.annotated }, deck, number, count: slides.length };
  const hasScripts = editing.markup.elements.some(({ node }) => node.tagName === "script");
  return (
    <>
      <div className="row stage-bar">
        {mayEdit && !runsScripts && <ElementTools {...{ editing, shared, node, slide }} deck={source} />}
        <span className="grow" />
        {hasScripts && (
          <IconButton
            icon={Play}
            label="Run its scripts"
            aria-pressed={runsScripts}
            onClick={() => setRunning(!runsScripts)}
          />
        )}
        {children}
      </div>
      <div className="deck-stage">
        <div className="stage-slide">
          {runsScripts ? (
            <SlideView slide={slide} deck={source} number={number} runsScripts />
          ) : (
            <Scaled>{(scale) => <EditedSlide {...{ placed, editing, mayEdit, scale }} />}</Scaled>
          )}
        </div>
      </div>
    </>
  );
}
