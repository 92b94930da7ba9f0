import { Popover } from "@base-ui/react/popover";
import type { ReactNode } from "react";
import { POPUP_CLASSES } from "./classes";
import type { AnchorProps } from "./use-popup";

interface Props extends AnchorProps {
  label: string;
  children: ReactNode;
}

/** A few settings, above the button that opened them. */
export function Panel({ anchor, onClose, label, children }: Props): ReactNode {
  return (
    <Popover.Root open modal onOpenChange={onClose}>
      <Popover.Portal>
        <Popover.Positioner
          anchor={anchor}
          side="top"
          align="start"
          sideOffset={6}
          collisionPadding={12}
        >
          <Popover.Popup
            aria-label={label}
            finalFocus={() => anchor}
            className={`flex max-h-(--available-height) w-88 max-w-(--available-width) flex-col gap-2 overflow-y-auto p-2 ${POPUP_CLASSES}`}
          >
            {children}
            <Popover.Close className="sr-only">Close</Popover.Close>
          </Popover.Popup>
        </Popover.Positioner>
      </Popover.Portal>
    </Popover.Root>
  );
}
