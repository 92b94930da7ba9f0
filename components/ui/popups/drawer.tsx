import { Dialog } from "@base-ui/react/dialog";
import type { ReactNode } from "react";
import { BACKDROP_CLASSES } from "./classes";

interface Props {
  label: string;
  onClose: () => void;
  children: ReactNode;
}

export function Drawer({ label, onClose, children }: Props): ReactNode {
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Backdrop className={BACKDROP_CLASSES} />
        <Dialog.Popup
          aria-label={label}
          className="fixed inset-y-0 start-0 w-72 border-e bg-panel shadow-float transition-transform duration-200 outline-none starting:-translate-x-full"
        >
          {children}
          <Dialog.Close className="sr-only">Close</Dialog.Close>
        </Dialog.Popup>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
