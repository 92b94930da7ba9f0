import { Dialog } from "@base-ui/react/dialog";
import { X } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "../button";
import { BACKDROP_CLASSES } from "./classes";
import type { AnchorProps } from "./use-popup";

interface Props extends AnchorProps {
  label: string;
  /** The bar at its top, beside the button that closes it. By default its label. */
  header?: ReactNode;
  /** For a page, a table, or columns side by side. */
  isWide?: boolean;
  children: ReactNode;
}

/** A wide pane at the page's end, which fills a phone. Import it only from what loads on demand. */
export function Sheet({ anchor, label, header, isWide, onClose, children }: Props): ReactNode {
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Backdrop className={BACKDROP_CLASSES} />
        <Dialog.Popup
          aria-label={label}
          finalFocus={() => anchor}
          className={`fixed inset-y-0 end-0 flex w-full ${isWide ? "max-w-5xl" : "max-w-2xl"} flex-col bg-canvas shadow-float transition-transform duration-200 outline-none motion-safe:starting:translate-x-full sm:border-s`}
        >
          <div className="flex h-12 shrink-0 items-center gap-2 border-b ps-4 pe-2">
            {header ?? <h2 className="flex-1 truncate font-semibold">{label}</h2>}
            <Dialog.Close render={<IconButton icon={X} label="Close" />} />
          </div>
          {children}
        </Dialog.Popup>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
