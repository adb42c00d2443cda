import type { GuestPin } from "../../../../schema/publication-api.ts";

export type PageSpot = NonNullable<GuestPin["spot"]>;

/** From the viewer to a site's page. The pin of a comment that is yet to be sent has no `thread`. */
export interface ToFrame {
  isMarking: boolean;
  pins: { thread?: string; spot: PageSpot; isCurrent?: boolean }[];
  scrollTo?: PageSpot;
}

/** From the page to the viewer. The site's own scripts can send these too, so they move only pins. */
export type FromFrame = { opened: string } | { marked: PageSpot } | { chosen: string };
