import { Menu } from "@base-ui/react/menu";
import type { ReactNode } from "react";
import { POPUP } from "./surfaces";

export const MENU_ITEM =
  "flex h-8 cursor-default items-center gap-2 rounded-lg px-2 outline-none select-none data-highlighted:bg-wash *:[svg]:text-muted";

export function MenuPopup({
  side,
  ...popup
}: { side: "top" | "bottom" } & Menu.Popup.Props): ReactNode {
  return (
    <Menu.Portal>
      <Menu.Positioner side={side} align="start" sideOffset={4}>
        <Menu.Popup className={`min-w-[max(10rem,var(--anchor-width))] p-1 ${POPUP}`} {...popup} />
      </Menu.Positioner>
    </Menu.Portal>
  );
}

export function MenuSeparator(): ReactNode {
  return <Menu.Separator className="-mx-1 my-1 border-t" />;
}
