import {
  AudioLines,
  File,
  Film,
  Frame,
  Image,
  Link,
  type LucideIcon,
  PanelsTopLeft,
  Presentation,
  RectangleHorizontal,
  Shapes,
  StickyNote,
} from "lucide-react";
import type { NodeKind } from "../../../schema/node.ts";

interface Kind {
  name: string;
  icon: LucideIcon;
  /** What its text is written in, if the text is what the node shows. */
  source?: "Markdown" | "HTML";
}

const KINDS: Record<NodeKind, Kind> = {
  text: { name: "Note", icon: StickyNote, source: "Markdown" },
  image: { name: "Image", icon: Image },
  video: { name: "Video", icon: Film },
  audio: { name: "Audio", icon: AudioLines },
  page: { name: "Page", icon: PanelsTopLeft, source: "HTML" },
  slide: { name: "Slide", icon: RectangleHorizontal, source: "Markdown" },
  deck: { name: "Deck", icon: Presentation },
  file: { name: "File", icon: File },
  link: { name: "Link", icon: Link },
  group: { name: "Group", icon: Frame },
};

export const isKnownKind = (kind: string): boolean => Object.hasOwn(KINDS, kind);

/** A newer server may send a kind that this app has not heard of. */
export const kindOf = ({ kind }: { kind: NodeKind }): Kind =>
  isKnownKind(kind) ? KINDS[kind] : { name: kind, icon: Shapes };
