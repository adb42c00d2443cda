import { type ReactElement, useEffect } from "react";
import { isBrand } from "../../../projections/canvas/parts.ts";
import { BrandStudio } from "../features/brand/BrandStudio.tsx";
import { DeckStudio } from "../features/deck-studio/DeckStudio.tsx";
import { FilmStudio } from "../features/film/FilmStudio.tsx";
import { MakeDialog, RemakeDialog } from "../features/make/MakeDialog.tsx";
import { MaskDialog } from "../features/make/MaskDialog.tsx";
import { RebuildDialog } from "../features/make/RebuildDialog.tsx";
import { CropDialog } from "../features/pictures/CropDialog.tsx";
import { DrawDialog } from "../features/pictures/DrawDialog.tsx";
import { SiteStudio } from "../features/site-studio/SiteStudio.tsx";
import { useWatch, useWorkspace } from "../state/context.ts";

export default function StudioDialogs(): ReactElement | undefined {
  const workspace = useWorkspace();
  const { dialog, node } = useWatch(({ dialog }) => ({ dialog, node: workspace.soleSelected }));
  const onClose = (): void => workspace.set({ dialog: undefined });
  const nodeIsGone = !node && !["make", "rebuild", "draw", "mark-up"].includes(dialog ?? "");
  useEffect(() => {
    if (nodeIsGone) workspace.set({ dialog: undefined });
  }, [workspace, nodeIsGone]);

  if (dialog === "make") return <MakeDialog onClose={onClose} />;
  if (dialog === "rebuild") return <RebuildDialog onClose={onClose} />;
  if (dialog === "draw") return <DrawDialog onClose={onClose} />;
  if (dialog === "mark-up") return <DrawDialog over={node} onClose={onClose} />;
  if (!node || !dialog) return undefined;
  const props = { node, onClose };
  if (dialog === "remake") return <RemakeDialog {...props} />;
  if (dialog === "mask") return <MaskDialog {...props} />;
  if (dialog === "crop") return <CropDialog {...props} />;
  if (isBrand(node)) return <BrandStudio {...props} />;
  if (node.kind === "page") return <SiteStudio {...props} />;
  return node.kind === "video" ? <FilmStudio {...props} /> : <DeckStudio {...props} />;
}
