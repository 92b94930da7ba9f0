import { Dialog } from "@base-ui/react/dialog";
import { X } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "@/components/ui/button";
import { KEYBOARD_SCROLL_PROPS } from "@/components/ui/keyboard";
import { BACKDROP_CLASSES, POPUP_CLASSES } from "@/components/ui/popups/classes";

/** `Mod` is ⌘ on Apple's keyboards, and Ctrl on the others. */
const GROUPS: Record<string, [does: string, ...keys: string[]][]> = {
  Anywhere: [
    ["Search chats and commands", "Mod", "K"],
    ["Show these shortcuts", "Mod", "/"],
    ["Go to the composer", "Shift", "Esc"],
    ["Close a menu or dialog", "Esc"],
  ],
  Writing: [
    ["Send", "Enter"],
    ["Start a new line", "Shift", "Enter"],
    ["Run a command", "/"],
    ["Mention someone, or a recipe", "@"],
  ],
  "In a list or the tree of children": [
    ["Move", "↑", "↓"],
    ["Fold or unfold", "←", "→"],
    ["Choose", "Enter"],
  ],
};

export function Shortcuts({ onClose }: { onClose: () => void }): ReactNode {
  const modifier = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl";
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Backdrop className={BACKDROP_CLASSES} />
        <Dialog.Popup
          className={`fixed inset-x-3 top-[8dvh] mx-auto flex max-h-[84dvh] max-w-md flex-col ${POPUP_CLASSES}`}
        >
          <div className="flex h-12 shrink-0 items-center justify-between border-b ps-5 pe-2">
            <Dialog.Title className="text-base font-semibold">Keyboard shortcuts</Dialog.Title>
            <Dialog.Close render={<IconButton icon={X} label="Close" />} />
          </div>
          <div className="overflow-y-auto px-5 pb-4 -outline-offset-2" {...KEYBOARD_SCROLL_PROPS}>
            {Object.entries(GROUPS).map(([title, shortcuts]) => (
              <section key={title}>
                <h3 className="mt-4 mb-1 text-xs font-medium text-muted">{title}</h3>
                <dl>
                  {shortcuts.map(([does, ...keys]) => (
                    <div key={does} className="flex min-h-8 items-center justify-between gap-4">
                      <dt>{does}</dt>
                      <dd className="flex gap-1">
                        {keys.map((key) => (
                          <kbd
                            key={key}
                            className="min-w-6 rounded-md border bg-panel px-1.5 py-0.5 text-center font-sans text-xs text-soft"
                          >
                            {key === "Mod" ? modifier : key}
                          </kbd>
                        ))}
                      </dd>
                    </div>
                  ))}
                </dl>
              </section>
            ))}
          </div>
        </Dialog.Popup>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
