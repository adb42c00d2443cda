import { Upload, X } from "lucide-react";
import type { ReactElement } from "react";
import { readBrand } from "../../../../projections/canvas/brand.ts";
import { brandFields } from "../../../../projections/editing/branding.ts";
import { SHIPPED_FAMILIES } from "../../../../projections/render/design/fonts.ts";
import { ACCENTS, DIRECTIONS, themeOf } from "../../../../projections/render/design/theme.ts";
import { type Brand, FontFamily } from "../../../../schema/brand.ts";
import { Direction } from "../../../../schema/theme.ts";
import type { Node } from "../../../sdk/index.ts";
import { useWorkspace } from "../../state/context.ts";
import { Button, IconButton } from "../../ui/Button.tsx";
import { counted } from "../../ui/format.tsx";
import { attempt, notify } from "../../ui/notices.tsx";
import { pickFiles } from "../../ui/transfer.ts";
import { assetUrl } from "../../ui/urls.ts";
import { uploadFonts, uploadLogo } from "./brand-files.ts";
import { ColorField, SavedText } from "./fields.tsx";

const FONT_ROLES = { headings: "Headings", body: "Text" } as const;
const FAMILIES = [
  ...SHIPPED_FAMILIES.filter((name) => /^(?:DM|Space|Lora|Playfair)/.test(name)),
  "Arial",
  "Calibri",
  "Georgia",
  "Courier New",
];

const onProblem = (text: string): void => notify({ text, failed: true });

/** Each field is saved as it is changed. */
export function BrandForm({ node, brand }: { node: Node; brand: Brand }): ReactElement {
  const workspace = useWorkspace();
  const { id } = node;
  const theme = themeOf({ brand });
  const { project } = workspace;
  // `params` is replaced whole, so a colleague's change that has not arrived yet must be a conflict.
  const update = (data: Partial<Pick<Node, "title" | "text" | "params" | "outputs">>): void =>
    void project.propose([{ type: "node.updated", data: { id, ...data } }], { basedOn: project.confirmed.seq });
  function change(fields: Brand): void {
    // An upload takes a while, and the brand may have changed meanwhile.
    const { canvas } = project;
    const now = canvas.nodes.get(id);
    if (now) update(brandFields({ ...readBrand(canvas, now).brand, ...fields }, now));
  }
  const accents = ACCENTS.map((paint, index) => (index === 0 ? theme.brandColor : theme.colors[paint]));
  const withAccent = (index: number, color: string): string[] =>
    accents.with(index, color).slice(0, Math.max(index + 1, brand.accents?.length ?? 0));
  const withFiles = (accept: string, read: (files: [File, ...File[]]) => Promise<Brand>) => (): void =>
    void attempt(async () => {
      const [first, ...others] = await pickFiles(accept);
      if (first) change(await read([first, ...others]));
    });
  function nameFont(role: keyof typeof FONT_ROLES, typed: string): void {
    const family = typed.trim();
    if (family && !FontFamily.safeParse(family).success) onProblem(`“${family}” is not the name of a font.`);
    else change({ [role]: family ? { family } : undefined });
  }

  return (
    <fieldset className="stack brand-form" disabled={!workspace.mayChange(node)}>
      <div className="field">
        Name
        <SavedText aria-label="Name" value={node.title} maxLength={200} onSave={(title) => update({ title })} />
      </div>
      <div className="brand-colors">
        <ColorField
          label="Background"
          value={theme.colors.background}
          disabled={!!brand.template}
          onSave={(background) => change({ background })}
          onProblem={onProblem}
        />
        <ColorField
          label="Text colour"
          value={brand.ink ?? theme.colors.ink}
          onSave={(ink) => change({ ink })}
          onProblem={onProblem}
        />
        {ACCENTS.map((paint, index) => (
          <ColorField
            key={paint}
            label={index === 0 ? "Main colour" : `Accent ${index + 1}`}
            value={accents[index] ?? ""}
            onSave={(color) => change({ accents: withAccent(index, color) })}
            onProblem={onProblem}
          />
        ))}
      </div>
      {(["headings", "body"] as const).map((role) => (
        <div key={role} className="field">
          {FONT_ROLES[role]} font{brand[role]?.files && `, from ${counted(brand[role].files.length, "file")}`}
          <span className="row">
            <SavedText
              aria-label={`${FONT_ROLES[role]} font`}
              list="brand-fonts"
              value={brand[role]?.family ?? ""}
              placeholder={theme[role].family}
              maxLength={80}
              onSave={(typed) => nameFont(role, typed)}
            />
            <IconButton
              icon={Upload}
              label={`Upload font files for ${FONT_ROLES[role].toLowerCase()}`}
              onClick={withFiles(".ttf,.otf,.woff,.woff2", async (files) => ({
                [role]: await uploadFonts(workspace, files, brand[role]),
              }))}
            />
          </span>
        </div>
      ))}
      <datalist id="brand-fonts">
        {FAMILIES.map((family) => (
          <option key={family} value={family} />
        ))}
      </datalist>
      <div className="field">
        Logo
        <span className="row">
          {brand.logo && (
            <img
              className="brand-logo"
              style={{ background: theme.colors.background }}
              src={assetUrl(workspace.project.id, brand.logo.hash, 512)}
              alt="Logo"
            />
          )}
          <Button
            icon={Upload}
            onClick={withFiles("image/*", async ([file]) => ({ logo: await uploadLogo(workspace, file) }))}
          >
            {brand.logo ? "Replace the logo" : "Upload a logo"}
          </Button>
          {brand.logo && <IconButton icon={X} label="Remove the logo" onClick={() => change({ logo: undefined })} />}
        </span>
      </div>
      {brand.template ? (
        <div className="field">
          PowerPoint template
          <span className="row">
            <span className="grow clipped">{brand.template.name}</span>
            <IconButton icon={X} label="Remove the template" onClick={() => change({ template: undefined })} />
          </span>
        </div>
      ) : (
        <label className="field">
          Artwork
          <select
            value={theme.direction}
            onChange={({ target }) => change({ direction: Direction.parse(target.value) })}
          >
            {Direction.options.map((direction) => (
              <option key={direction} value={direction}>
                {DIRECTIONS[direction].mood}
              </option>
            ))}
          </select>
        </label>
      )}
      <div className="field">
        Footer
        <SavedText
          aria-label="Footer"
          value={brand.footer ?? ""}
          placeholder="The title of the deck or site"
          maxLength={200}
          onSave={(footer) => change({ footer: footer || undefined })}
        />
      </div>
      <div className="field">
        Voice, which agents are shown
        <SavedText
          aria-label="Voice"
          rows={3}
          value={node.text}
          placeholder="Plain and warm. Short sentences. No exclamation marks."
          onSave={(text) => update({ text })}
        />
      </div>
    </fieldset>
  );
}
