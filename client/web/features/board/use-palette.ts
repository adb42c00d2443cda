import { useEffect, useState } from "react";
import { useTheme } from "../../ui/theme.ts";
import { type Palette, paletteOf } from "./paint.ts";

/** The colours of the theme, as of the element's first render and each change of theme. */
export function usePalette(element: { current: HTMLElement | null }): Palette | undefined {
  const [palette, setPalette] = useState<Palette>();
  useEffect(() => {
    const read = (): void => setPalette(element.current ? paletteOf(element.current) : undefined);
    read();
    return useTheme.subscribe(read);
  }, [element]);
  return palette;
}
