import { Search } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useRef, useState } from "react";
import { isEnter } from "@/components/ui/keyboard";
import { onDemand } from "@/components/ui/on-demand";
import { POPUP_CLASSES } from "@/components/ui/popups/classes";
import { MAX_TITLE_CHARS } from "@/lib/domain/limits";

const PaletteResults = onDemand(async () => (await import("./results")).PaletteResults, {
  fallback: () => <output className="p-6 text-center text-muted">Loading…</output>,
});

interface Props {
  openChatId: string | null;
  onClose: () => void;
}

/**
 * The field comes with the page, in the browser's own dialog, which takes the focus at once. Keys
 * that follow the shortcut would otherwise go to the composer. Only the results load on demand.
 */
export function Palette({ openChatId, onClose }: Props): ReactNode {
  const [typed, setTyped] = useState("");
  const [isEntered, setEntered] = useState(false);
  const [field, setField] = useState<object>();
  const keys = useRef<(event: KeyboardEvent) => boolean>(null);
  const onKeyDown = (event: KeyboardEvent): void => {
    if (keys.current) keys.current(event);
    else if (isEnter(event)) setEntered(true);
  };

  return (
    // oxlint-disable-next-line jsx-a11y/click-events-have-key-events, jsx-a11y/no-noninteractive-element-interactions -- Escape cancels it.
    <dialog
      ref={showModal}
      aria-label="Command palette"
      // Only a click on the backdrop has the dialog itself as its target.
      onClick={({ target, currentTarget }) => target === currentTarget && onClose()}
      onCancel={onClose}
      className={`fixed inset-x-3 top-3 mx-auto max-h-[min(32rem,80dvh)] w-auto max-w-xl flex-col text-ink backdrop:bg-scrim open:flex md:top-[12dvh] ${POPUP_CLASSES}`}
    >
      <div className="flex shrink-0 items-center gap-2 border-b px-4">
        <Search className="text-muted" />
        <input
          role="combobox"
          aria-expanded={field !== undefined}
          aria-controls={undefined}
          {...field}
          aria-label="Search chats and commands"
          placeholder="Search chats and commands"
          maxLength={MAX_TITLE_CHARS}
          value={typed}
          onChange={(event) => {
            setTyped(event.target.value);
            setEntered(false);
          }}
          onKeyDown={onKeyDown}
          className="h-12 min-w-0 flex-1 text-base outline-none"
        />
      </div>
      <PaletteResults
        query={typed.trim()}
        openChatId={openChatId}
        isEntered={isEntered}
        keys={keys}
        onActive={setField}
        onClose={onClose}
      />
      <button type="button" className="sr-only" onClick={onClose}>
        Close
      </button>
    </dialog>
  );
}

/** Closing it gives the focus back. */
function showModal(dialog: HTMLDialogElement): () => void {
  dialog.showModal();
  return () => dialog.close();
}
