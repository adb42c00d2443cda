import { type ComponentProps, cloneElement, type ReactElement, useState } from "react";
import { POPUPS } from "./lazy-popups.ts";
import { attempt } from "./notices.tsx";
import type { MenuItem, PopupAnchor } from "./popups.tsx";

export interface MenuState {
  /** Where the menu is open, if it is. */
  anchor?: PopupAnchor;
  open(anchor: PopupAnchor): void;
  onClose(): void;
}

export function useMenu(): MenuState {
  const [anchor, setAnchor] = useState<PopupAnchor>();
  const open = (at: PopupAnchor): void => void attempt(() => POPUPS.load().then(() => setAnchor(at)));
  return { anchor, open, onClose: () => setAnchor(undefined) };
}

export function OpenMenu({ menu, sections }: { menu: MenuState; sections: MenuItem[][] }): ReactElement | undefined {
  const { anchor, onClose } = menu;
  return anchor && POPUPS.loaded && <POPUPS.loaded.MenuPopup anchor={anchor} sections={sections} onClose={onClose} />;
}

interface MenuProps {
  trigger: ReactElement<ComponentProps<"button">>;
  sections: MenuItem[][];
}

export function Menu({ trigger, sections }: MenuProps): ReactElement {
  const menu = useMenu();
  return (
    <>
      {cloneElement(trigger, {
        "aria-haspopup": "menu",
        "aria-expanded": menu.anchor !== undefined,
        onClick: ({ currentTarget }) => menu.open(currentTarget),
      })}
      <OpenMenu menu={menu} sections={sections} />
    </>
  );
}
