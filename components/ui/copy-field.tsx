import { Check, Copy } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { copyText } from "@/lib/client/browser/clipboard";
import { Button } from "./button";
import { INPUT_CLASSES } from "./field";

/** Text to take elsewhere. If it cannot be copied, it is left selected and the button says so. */
export function CopyField({ label, text }: { label: string; text: string }): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const [outcome, setOutcome] = useState<{ text: string; copied: boolean } | null>(null);
  const copied = outcome?.text === text ? outcome.copied : null;
  const copy = async (): Promise<void> => {
    setOutcome({ text, copied: await copyText(text, input.current!) });
    input.current!.select();
  };
  return (
    <div className="flex items-center gap-2">
      <input
        ref={input}
        readOnly
        aria-label={label}
        value={text}
        onFocus={(event) => event.target.select()}
        className={`${INPUT_CLASSES} min-w-0 truncate font-mono text-xs`}
      />
      <Button aria-live="polite" className="h-9" onClick={() => void copy()}>
        {copied ? <Check /> : <Copy />}
        {copied === null ? "Copy" : copied ? "Copied" : "Copy it by hand"}
      </Button>
    </div>
  );
}
