import { type ComponentProps, useState } from "react";

/** What a menu or panel needs from the button that opened it. */
export interface AnchorProps {
  anchor: HTMLElement;
  onClose: () => void;
}

/** The props of a button that opens a popup, and, while it is open, those of the popup. */
export function usePopup(kind: "menu" | "dialog"): [ComponentProps<"button">, AnchorProps | null] {
  const [anchor, setAnchor] = useState<HTMLElement | null>(null);
  return [
    {
      "aria-haspopup": kind,
      "aria-expanded": anchor !== null,
      onClick: (event) => setAnchor(anchor ? null : event.currentTarget),
    },
    anchor && { anchor, onClose: () => setAnchor(null) },
  ];
}
