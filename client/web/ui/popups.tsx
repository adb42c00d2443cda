import { Menu } from "@base-ui/react/menu";
import { Tooltip } from "@base-ui/react/tooltip";
import type { LucideIcon } from "lucide-react";
import { Fragment, type ReactElement, type ReactNode } from "react";

/** What a popup is placed beside: an element, or a point that has a rectangle of its own. */
export type PopupAnchor = Pick<Element, "getBoundingClientRect">;

export interface MenuItem {
  title: string;
  icon: LucideIcon;
  shortcut?: string;
  keywords?: string;
  run(): void;
}

interface MenuPopupProps {
  anchor: PopupAnchor;
  sections: MenuItem[][];
  onClose(): void;
}

/** An open menu, with a separator between sections. */
export function MenuPopup({ anchor, sections, onClose }: MenuPopupProps): ReactElement {
  return (
    <Menu.Root open onOpenChange={onClose}>
      <Menu.Portal>
        <Menu.Positioner anchor={anchor} sideOffset={6} align="start" className="layer">
          <Menu.Popup className="menu">
            {sections
              .filter((items) => items.length > 0)
              .map((items, index) => (
                <Fragment key={items[0]?.title}>
                  {index > 0 && <Menu.Separator className="menu-separator" />}
                  {items.map(({ title, icon: Icon, shortcut, run }) => (
                    <Menu.Item key={title} className="menu-item" onClick={() => run()}>
                      <Icon />
                      <span className="grow">{title}</span>
                      {shortcut && <kbd aria-hidden>{shortcut}</kbd>}
                    </Menu.Item>
                  ))}
                </Fragment>
              ))}
          </Menu.Popup>
        </Menu.Positioner>
      </Menu.Portal>
    </Menu.Root>
  );
}

export function TooltipPopup({ anchor, children }: { anchor: PopupAnchor; children: ReactNode }): ReactElement {
  return (
    <Tooltip.Root open disableHoverablePopup>
      <Tooltip.Portal>
        <Tooltip.Positioner anchor={anchor} sideOffset={8} className="layer">
          <Tooltip.Popup className="tooltip">{children}</Tooltip.Popup>
        </Tooltip.Positioner>
      </Tooltip.Portal>
    </Tooltip.Root>
  );
}
