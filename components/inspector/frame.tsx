import { Dialog } from "@base-ui/react/dialog";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { INSPECT_BUTTON_ID } from "@/lib/client/inspector/location";
import { useLive, useLiveSession } from "@/lib/client/live/use-live";
import { Splitter, storedWidthPercent } from "./splitter";
import { useCoversChat } from "./use-covers-chat";

const OWN_DIALOG_OPENER = "[aria-label=Inspector] [aria-haspopup=dialog][aria-expanded=true]";

interface Props {
  onClose: () => void;
  children: ReactNode;
}

export function InspectorFrame(props: Props): ReactNode {
  return useBetweenDialogs(useCoversChat()) ? <FullScreen {...props} /> : <BesideChat {...props} />;
}

/** The other frame draws its contents afresh, which would close a dialog and lose what it holds. */
function useBetweenDialogs(coversChat: boolean): boolean {
  const [shown, setShown] = useState(coversChat);
  useEffect(() => {
    if (shown === coversChat) return undefined;
    const follow = (): void => {
      if (!document.querySelector(OWN_DIALOG_OPENER)) setShown(coversChat);
    };
    const changes = new MutationObserver(follow);
    changes.observe(document.body, { subtree: true, childList: true });
    follow();
    return () => changes.disconnect();
  }, [shown, coversChat]);
  return shown;
}

const inspectButton = (): HTMLElement | null => document.getElementById(INSPECT_BUTTON_ID);

function FullScreen({ onClose, children }: Props): ReactNode {
  // It hides the page's header, so it must say for itself when it is not live.
  const isFrozen = Boolean(useLiveSession().visit?.link.frozenAt);
  const isCutOff = useLive(({ connection }) => connection === "reconnecting");
  const popup = useRef<HTMLDivElement>(null);
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Popup
          ref={popup}
          aria-label="Inspector"
          data-stale={isFrozen || isCutOff || undefined}
          initialFocus={popup}
          finalFocus={inspectButton}
          className="@container fixed inset-0 flex flex-col bg-canvas outline-none"
        >
          {children}
          <output className="shrink-0 border-t bg-panel px-3 py-1.5 text-xs font-medium text-warn empty:hidden">
            {isCutOff && "Not connected, so this may be out of date."}
          </output>
        </Dialog.Popup>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

function BesideChat({ onClose, children }: Props): ReactNode {
  const [share, setShare] = useState(storedWidthPercent);
  const frame = useRef<HTMLElement>(null);
  useEffect(() => {
    const element = frame.current!;
    if (document.activeElement === inspectButton()) element.focus();
    // A popup is drawn outside the frame, and a field has its own use for Escape.
    const onKeyDown = ({ key, target }: KeyboardEvent): void => {
      if (key === "Escape" && !(target as Element).matches("input, textarea, select")) onClose();
    };
    element.addEventListener("keydown", onKeyDown);
    return () => {
      element.removeEventListener("keydown", onKeyDown);
      if (document.activeElement === document.body) inspectButton()?.focus();
    };
  }, [onClose]);

  return (
    <section
      ref={frame}
      aria-label="Inspector"
      tabIndex={-1}
      style={{ width: `clamp(24rem, ${share}%, 100% - 24rem)` }}
      className="@container relative flex shrink-0 flex-col border-s bg-canvas outline-none"
    >
      {children}
      <Splitter share={share} onChange={setShare} />
    </section>
  );
}
