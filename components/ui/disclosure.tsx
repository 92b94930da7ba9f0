import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { KEYBOARD_SCROLL_PROPS } from "./keyboard";

interface Props {
  icon: ReactNode;
  summary: ReactNode;
  /** What must be seen without opening it. */
  whileClosed?: ReactNode;
  startsOpen?: boolean;
  onToggle?: (isOpen: boolean) => void;
  /** Drawn only while open. */
  children: ReactNode;
}

/** A one-line summary that expands to show its children. */
export function Disclosure({
  icon,
  summary,
  whileClosed,
  startsOpen = false,
  onToggle,
  children,
}: Props): ReactNode {
  const [choice, setOpen] = useState<boolean>();
  const open = choice ?? startsOpen;
  return (
    <>
      <button
        type="button"
        aria-expanded={open}
        onClick={() => {
          setOpen(!open);
          onToggle?.(!open);
        }}
        className="group flex min-h-7 w-full items-start gap-2 rounded-md py-1 text-start text-muted hover:text-ink touch:py-3"
      >
        <span className="flex h-5 items-center">{icon}</span>
        {summary}
        <ChevronRight className="mt-0.75 -ms-1 size-3.5 opacity-60 transition-transform group-aria-expanded:rotate-90" />
      </button>
      {open ? (
        <div
          ref={choice ? reveal : undefined}
          className="scroll-my-8 ms-2 mb-2 flex flex-col gap-2 border-s ps-4 pt-1"
        >
          {children}
        </div>
      ) : (
        whileClosed
      )}
    </>
  );
}

/** A `Disclosure` that cannot expand, for when a share link withholds its content. */
export function LockedDisclosure({ icon, summary }: Pick<Props, "icon" | "summary">): ReactNode {
  return (
    <div className="flex min-h-7 items-start gap-2 py-1 text-muted">
      <span className="flex h-5 items-center">{icon}</span>
      {summary}
    </div>
  );
}

function reveal(opened: HTMLElement | null): void {
  opened?.scrollIntoView({ block: "nearest" });
}

/** Text exactly as a model wrote or read it. */
export function VerbatimText({ caption, text }: { caption: string; text: string }): ReactNode {
  return (
    <figure>
      <figcaption className="mb-1 text-xs text-muted">{caption}</figcaption>
      <pre
        {...KEYBOARD_SCROLL_PROPS}
        className="max-h-80 overflow-y-auto rounded-lg border bg-panel px-3 py-2 text-xs/5 whitespace-pre-wrap text-soft wrap-anywhere"
      >
        {text}
      </pre>
    </figure>
  );
}
