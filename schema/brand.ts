import * as z from "zod";
import { Direction, Hex, Typeface } from "./theme.ts";
import { Label, Sha256 } from "./values.ts";

/**
 * A brand is a `text` node with `params.brand`. Its title is the brand's name, its text describes the voice, and its
 * `outputs` list the files that `params.brand` names. Clients that know no brands show it as a note.
 */

/** Family names are written into CSS and XML, so they hold no quotes or other syntax. */
export const FontFamily = z
  .string()
  .regex(/^[\p{L}\p{N}][\p{L}\p{M}\p{N} .&+_-]{0,79}$/u, 'must be the name of a font, such as "DM Sans"');

export const FontFile = z.strictObject({
  hash: Sha256,
  /** As in `@font-face`: one weight, or the range of a variable font. */
  weight: z.string().regex(/^\d{1,4}(?: \d{1,4})?$/),
  style: z.enum(["normal", "italic"]),
  /** Advance widths from space to tilde, in thousandths of an em. */
  widths: z.array(z.int().min(0).max(9_999)).length(95),
});
export type FontFile = z.infer<typeof FontFile>;

export const MOST_FONT_FILES = 8;

export const BrandFont = z.strictObject({
  family: FontFamily,
  /** Chooses the fallback. Without it, the name decides. */
  kind: Typeface.optional(),
  files: z.array(FontFile).max(MOST_FONT_FILES).optional(),
});
export type BrandFont = z.infer<typeof BrandFont>;

const BrandPicture = z.strictObject({ hash: Sha256, width: z.int().min(1), height: z.int().min(1) });

const Offset = z.number().min(-2_000).max(2_000);
const Extent = z.number().min(1).max(4_000);

/** Where a placeholder's text goes on a slide of 960 × 540 points, and how it looks. */
export const TemplateFrame = z.strictObject({
  x: Offset,
  y: Offset,
  width: Extent,
  height: Extent,
  paint: z.templateLiteral(["#", z.string().regex(/^[0-9a-f]{6}$/)]),
  size: z.number().min(1).max(400),
  bold: z.boolean(),
  capitals: z.boolean(),
  align: z.enum(["left", "center", "right"]),
  anchor: z.enum(["top", "middle", "bottom"]),
  /** The attributes of its `p:ph`, by which a slide's shape inherits from it. */
  placeholder: z.strictObject({ type: Label, idx: Label }).partial().optional(),
});
export type TemplateFrame = z.infer<typeof TemplateFrame>;

export const TemplateLayout = z.strictObject({
  /** Its path in the template's file. */
  part: Label,
  /** A picture of its background and artwork. */
  backdrop: BrandPicture,
  title: TemplateFrame,
  bodies: z.array(TemplateFrame).max(2),
  footer: TemplateFrame.optional(),
  number: TemplateFrame.optional(),
});
export type TemplateLayout = z.infer<typeof TemplateLayout>;

export const TemplateRole = z.enum(["cover", "section", "content", "pair", "figure"]);
export type TemplateRole = z.infer<typeof TemplateRole>;

/** The masters and layouts of a PowerPoint file. `file` is a copy of it without its slides. */
export const SlideTemplate = z.strictObject({
  file: Sha256,
  name: Label,
  layouts: z.record(TemplateRole, TemplateLayout),
});
export type SlideTemplate = z.infer<typeof SlideTemplate>;

export const Brand = z
  .strictObject({
    direction: Direction.describe("The theme that gives the artwork, and whatever the brand leaves out"),
    background: Hex,
    ink: Hex.describe("The colour of text"),
    accents: z.array(Hex).max(6).describe("The main colour first"),
    headings: BrandFont,
    body: BrandFont,
    logo: BrandPicture,
    footer: Label,
    template: SlideTemplate,
  })
  .partial();
export type Brand = z.infer<typeof Brand>;
