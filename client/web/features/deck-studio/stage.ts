import type { ReactNode } from "react";
import type { DeckSource, SlideSource } from "../../../../projections/render/deck/deck.ts";
import type { Box } from "../../../../projections/values/geometry.ts";
import type { Node } from "../../../sdk/index.ts";
import type { SharedSource } from "../frame/shared-source.ts";

/** The part of a slide that a comment or a request is about. */
export interface Pointed {
  /** In fractions of the slide. */
  box: Box;
  /** For a person. */
  name: string;
  /** For an agent: the part as the slide's text has it. */
  quote: string;
}

/** What the stage of either kind of slide is given. */
export interface StageProps {
  node: Node;
  slide: SlideSource;
  deck: DeckSource;
  number: number;
  shared: SharedSource;
  mayEdit: boolean;
  /** The slide has just been added here, so its title is ready to be typed over. */
  isNew: boolean;
  /** The buttons that end its bar. */
  children: ReactNode;
  onPoint(pointed?: Pointed): void;
}
