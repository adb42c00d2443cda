import type { Canvas } from "../../../../projections/canvas/canvas.ts";
import type { Part } from "../../../../projections/canvas/parts.ts";
import type { OutlineSection } from "../../../../projections/render/deck/compose.ts";
import { conflictsOf, type DeckConflict } from "../../../../projections/render/deck/conflicts.ts";
import type { SlideSource } from "../../../../projections/render/deck/deck.ts";
import { slidesIn } from "../../../../projections/render/deck/members.ts";
import type { Node } from "../../../../schema/node.ts";
import { contentOf, isEdited, slidesBySection, uneditedSections, wholes } from "./hand-work.ts";
import { type DeckPlace, mergeOrder } from "./order.ts";
import { fingerprintOf, keysOf, pairSections } from "./pairing.ts";
import { mergeSlides, type SlideContent } from "./text.ts";

/**
 * Rebuilding a deck is a three-way merge. A section is the part of an outline that makes one slide, or several if it overflows.
 *
 *            .--- by hand ----> ours:   the slides of the selected version
 *     base --|                                                               --> the new version
 *            '--- the outline -> theirs: the outline's sections now
 *
 * The base is the outline as the selected version read it. No slide is changed in place, so that version stays as it
 * is. Where both sides changed one thing, the hand's side is kept and a conflict is listed.
 */

/** A slide to create. `like` is the one that it follows on from, whose links and settings it keeps. */
export interface NewSlide {
  id: string;
  source: SlideSource;
  like?: Node;
  /** For the outline's own slides, the fingerprint of the section's pieces. It tells later whether any was edited. */
  built?: string;
  isVersionOfLike?: boolean;
}

export interface MergedSlides {
  places: DeckPlace[];
  created: NewSlide[];
  conflicts: DeckConflict[];
}

/** The slides to make in place of a section's own, or why those stay. A conflict that is unsettled is never merged away. */
function outcomeOf(
  nodes: Node[],
  before: OutlineSection,
  after: OutlineSection,
  isUnsettled: boolean,
): SlideSource[] | "unchanged" | "agreed" | "conflict" {
  if (fingerprintOf([before.whole]) === fingerprintOf([after.whole])) return "unchanged";
  if (nodes.length === 0) return "conflict";
  const ours = nodes.map(contentOf);
  const isOurs = (slides: SlideContent[]): boolean => fingerprintOf(slides) === fingerprintOf(ours);
  if (isOurs([after.whole]) || isOurs(after.pieces)) return "agreed";
  if (nodes.some(({ lockedBy }) => lockedBy)) return "conflict";
  if (!isEdited(nodes, before)) return after.pieces;
  const sideOf = ({ whole, pieces }: OutlineSection): SlideSource[] => (nodes.length > 1 ? pieces : [whole]);
  const merged = isUnsettled ? undefined : mergeSlides(sideOf(before), ours, sideOf(after));
  if (!merged) return "conflict";
  return isOurs(merged) ? "agreed" : merged.map((slide) => ({ ...slide, pictures: after.whole.pictures }));
}

/** With no `deck`, every section is new. `idFor` gives the same id for the same name. */
export function mergeDeckSlides(
  canvas: Canvas,
  deck: Node | undefined,
  read: OutlineSection[] | undefined,
  theirs: OutlineSection[],
  idFor: (name: string) => string,
): MergedSlides {
  const parts = deck ? slidesIn(canvas, deck.id) : [];
  const base = read ?? uneditedSections(parts);
  const open = deck ? conflictsOf(canvas, deck) : [];
  const outlived = open.filter(({ kind }) => kind === "removed-from-outline");
  const ours = slidesBySection(canvas, parts, base, new Set(outlived.map(({ id }) => id)));
  const pairs = pairSections(wholes(base), wholes(theirs));
  const [baseKeys, keys] = [keysOf(wholes(base)), keysOf(wholes(theirs))];
  const created: NewSlide[] = [];
  const conflicts: DeckConflict[] = [];
  /** What stands in the place of each slide that the deck had. */
  const successors = new Map<Part, DeckPlace[]>();

  function create(
    section: number,
    sources: SlideSource[],
    likes: Node[],
    { built, isVersionOfLike }: { built: boolean; isVersionOfLike?: true },
  ): DeckPlace[] {
    return sources.map((source, piece) => {
      const id = idFor(`slide ${section} ${piece}`);
      created.push({
        id,
        source,
        like: likes[piece],
        built: built ? fingerprintOf(sources) : undefined,
        isVersionOfLike,
      });
      return { node: id, role: keys[section], section };
    });
  }

  function mergeSection(from: number, before: OutlineSection, section: number, after: OutlineSection): void {
    const own = ours[from] ?? [];
    const nodes = own.map(({ node }) => node);
    const id = keys[section] ?? "";
    const unsettled = open.find((conflict) => conflict.id === baseKeys[from]);
    const outcome = outcomeOf(nodes, before, after, unsettled !== undefined);
    const places = Array.isArray(outcome)
      ? create(section, outcome, nodes, { built: outcome === after.pieces })
      : undefined;
    for (const [index, part] of own.entries()) {
      const replacing = places?.slice(index, index === own.length - 1 ? undefined : index + 1);
      successors.set(part, replacing ?? [{ node: part.node.id, role: id, section }]);
    }
    if (outcome === "unchanged" && unsettled && "theirs" in unsettled) conflicts.push({ ...unsettled, id });
    if (outcome !== "conflict") return;
    const [{ node = "" } = {}] = create(section, [after.whole], nodes, { built: true, isVersionOfLike: true });
    conflicts.push({ kind: nodes.length > 0 ? "edited" : "removed-by-hand", id, theirs: node });
  }

  for (const [from, before] of base.entries()) {
    const [section = -1, own = []] = [pairs.get(from), ours[from]];
    const after = theirs[section];
    if (after) mergeSection(from, before, section, after);
    else {
      const nodes = own.map(({ node }) => node);
      const id = `removed ${idFor(`removed ${from}`)}`;
      const isKept = nodes.length > 0 && (isEdited(nodes, before) || nodes.some(({ lockedBy }) => lockedBy));
      if (isKept) conflicts.push({ kind: "removed-from-outline", id });
      for (const part of own) successors.set(part, isKept ? [{ node: part.node.id, role: id }] : []);
    }
  }

  // A new section may be one that the deck already has: a slide that was copied into the outline, or one that outlived its section.
  const paired = new Set(pairs.values());
  const added = new Map<number, DeckPlace[]>();
  for (const [section, after] of theirs.entries()) {
    if (paired.has(section)) continue;
    const twin = parts.find((part) => !successors.has(part) && isSameSlide(part.node, after.whole));
    if (twin) successors.set(twin, [{ node: twin.node.id, role: keys[section], section }]);
    else added.set(section, create(section, after.pieces, [], { built: true }));
  }
  const kept = parts.flatMap(
    (part): DeckPlace[] => successors.get(part) ?? [{ node: part.node.id, role: part.edge.role }],
  );
  conflicts.push(...outlived.filter(({ id }) => kept.some(({ role }) => role === id)));

  const inDeckOrder = parts.flatMap((part) => base.flatMap((_, from) => (ours[from]?.[0] === part ? from : [])));
  const places = mergeOrder(kept, added, inDeckOrder, pairs);
  const placed = (conflict: DeckConflict): DeckConflict => {
    if (conflict.kind !== "removed-by-hand") return conflict;
    const earlier = keys.slice(0, keys.indexOf(conflict.id));
    return { ...conflict, after: earlier.findLast((key) => places.some(({ role }) => role === key)) };
  };
  return { places, created, conflicts: conflicts.map(placed) };
}

const isSameSlide = (node: Node, { title, text }: SlideSource): boolean =>
  node.title === title && contentOf(node).text.trim() === text;
