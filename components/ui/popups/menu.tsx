import { Menu as Base } from "@base-ui/react/menu";
import { Check, type LucideIcon } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { POPUP_CLASSES } from "./classes";
import type { AnchorProps } from "./use-popup";

export interface MenuItem {
  icon: LucideIcon;
  name: string;
  /** Set on each of a group's items, if they are alternatives. */
  checked?: boolean;
  onSelect: () => void;
}

interface Props extends AnchorProps {
  label: string;
  side: "top" | "bottom";
  groups: MenuItem[][];
}

export function Menu({ anchor, onClose, label, side, groups }: Props): ReactNode {
  return (
    <Base.Root open onOpenChange={(open) => open || onClose()}>
      <Base.Portal render={<section aria-label="Open menu" />}>
        <Base.Positioner anchor={anchor} side={side} align="start" sideOffset={4}>
          <Base.Popup
            aria-label={label}
            finalFocus={() => anchor}
            className={`min-w-[max(10rem,var(--anchor-width))] p-1 ${POPUP_CLASSES}`}
          >
            {groups.map((items, index) => (
              <Fragment key={index}>
                {index > 0 && <Base.Separator className="-mx-1 my-1 border-t" />}
                {items.map((item) => (
                  <Item key={item.name} {...item} />
                ))}
              </Fragment>
            ))}
          </Base.Popup>
        </Base.Positioner>
      </Base.Portal>
    </Base.Root>
  );
}

function Item({ icon: Icon, name, checked, onSelect }: MenuItem): ReactNode {
  return (
    <Base.Item
      role={checked === undefined ? "menuitem" : "menuitemradio"}
      aria-checked={checked}
      onClick={onSelect}
      className="flex h-8 cursor-default items-center gap-2 rounded-lg px-2 outline-none select-none data-highlighted:bg-wash touch:h-11"
    >
      <Icon className="text-muted" />
      {name}
      {checked && <Check className="ms-auto" />}
    </Base.Item>
  );
}
