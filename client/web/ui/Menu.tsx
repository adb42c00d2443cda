import { Menu as Base } from "@base-ui/react/menu";
import type { LucideIcon } from "lucide-react";
import { Fragment, type ReactElement } from "react";

export interface MenuItem {
  title: string;
  icon: LucideIcon;
  shortcut?: string;
  run(): void;
}

/** The popup of a menu or a context menu, with a separator between sections. */
export function MenuPopup({ sections }: { sections: MenuItem[][] }): ReactElement {
  return (
    <Base.Portal>
      <Base.Positioner sideOffset={6} align="start" className="layer">
        <Base.Popup className="menu">
          {sections
            .filter((items) => items.length > 0)
            .map((items, index) => (
              <Fragment key={items[0]?.title}>
                {index > 0 && <Base.Separator className="menu-separator" />}
                {items.map(({ title, icon: Icon, shortcut, run }) => (
                  <Base.Item key={title} className="menu-item" onClick={() => run()}>
                    <Icon />
                    <span className="grow">{title}</span>
                    {shortcut && <kbd aria-hidden>{shortcut}</kbd>}
                  </Base.Item>
                ))}
              </Fragment>
            ))}
        </Base.Popup>
      </Base.Positioner>
    </Base.Portal>
  );
}

export function Menu({ trigger, sections }: { trigger: ReactElement; sections: MenuItem[][] }): ReactElement {
  return (
    <Base.Root>
      <Base.Trigger render={trigger} />
      <MenuPopup sections={sections} />
    </Base.Root>
  );
}
