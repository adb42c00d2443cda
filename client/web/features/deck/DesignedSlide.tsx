import { type ReactElement, type ReactNode, useLayoutEffect, useMemo, useRef, useState } from "react";
import type { DeckSource, SlideSource } from "../../../../projections/render/deck/deck.ts";
import { slideDocument } from "../../../../projections/render/deck/document.ts";
import { VIEWPORT } from "../../../../projections/render/deck/stylesheet.ts";
import { themeOf } from "../../../../projections/render/design/theme.ts";
import { useWorkspace } from "../../state/context.ts";
import { unlessPending, useLibraries } from "../../ui/loading-libraries.ts";
import { assetUrl } from "../../ui/urls.ts";
import { type FramedDocument, HtmlFrame } from "../frame/HtmlFrame.tsx";
import { fontsFor } from "../styles/fonts.ts";
import { turn } from "./turns.ts";

/** A slide and its place in a deck. */
export interface PlacedSlide {
  slide: SlideSource;
  deck: Omit<DeckSource, "slides">;
  /** From 1. With 0 there is no footer. */
  number: number;
  count: number;
}

function framedSlide(project: string, { slide, ...place }: PlacedSlide): FramedDocument {
  const fonts = fontsFor(
    project,
    themeOf(place.deck.style),
    [slide.text, place.deck.css, place.deck.footer ?? place.deck.title].join(" "),
  );
  const addresses = new Set(fonts.map(({ address }) => address));
  const addressOf = ({ hash }: { hash: string }): string => {
    const address = location.origin + assetUrl(project, hash, 1280);
    addresses.add(address);
    return address;
  };
  const htmlOf = (shown: SlideSource): string => slideDocument(shown, { ...place, fonts, addressOf }).html;
  const html = unlessPending(() => htmlOf(slide)) ?? htmlOf({ ...slide, text: "*Drawing the diagram…*" });
  return { html, addresses: [...addresses] };
}

/** A slide that takes this much of the window is the one being looked at, and does not wait for its turn. */
const PROMINENT = 0.4;

/** Scales its content from 1280 × 720 to its own width. The content exists only once it has come into view. */
export function Scaled({ children }: { children(scale: number): ReactNode }): ReactElement {
  const box = useRef<HTMLSpanElement>(null);
  const [scale, setScale] = useState(0);
  const [wasSeen, setSeen] = useState(false);
  useLayoutEffect(() => {
    const observers = [
      new ResizeObserver(([entry]) => setScale((entry?.contentRect.width ?? 0) / VIEWPORT.width)),
      new IntersectionObserver((entries, observer) => {
        const { width } = entries.find(({ isIntersecting }) => isIntersecting)?.boundingClientRect ?? {};
        if (width === undefined) return;
        observer.disconnect();
        if (width > innerWidth * PROMINENT) setSeen(true);
        else void turn().then(() => setSeen(true));
      }),
    ];
    for (const observer of observers) if (box.current) observer.observe(box.current);
    return () => {
      for (const observer of observers) observer.disconnect();
    };
  }, []);
  return (
    <span ref={box} className="slide-scaled">
      <span style={{ ...VIEWPORT, scale }}>{wasSeen && children(scale)}</span>
    </span>
  );
}

export function useFramedSlide(placed: PlacedSlide): FramedDocument {
  const { project } = useWorkspace();
  // A change to one slide makes new objects of all the deck's slides.
  const json = JSON.stringify([placed, useLibraries()]);
  return useMemo(() => framedSlide(project.id, JSON.parse(json)[0]), [project, json]);
}

type DesignedSlideProps = PlacedSlide & { runsScripts?: boolean };

function SlideFrame({ runsScripts, ...placed }: DesignedSlideProps): ReactElement {
  const shown = useFramedSlide(placed);
  return <HtmlFrame shown={shown} title={placed.slide.title || "Slide"} runsScripts={runsScripts} />;
}

export const DesignedSlide = (props: DesignedSlideProps): ReactElement => (
  <Scaled>{() => <SlideFrame {...props} />}</Scaled>
);
