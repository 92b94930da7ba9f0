import { Check, Copy } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { copyText } from "@/lib/client/browser/clipboard";
import { Button } from "./button";

const FEEDBACK_MS = 2_500;

/** Says "Copied" only if the text reached the clipboard. */
export function CopyButton({ label, text }: { label: string; text: string }): ReactNode {
  const [isCopied, setCopied] = useState<boolean | null>(null);
  useEffect(() => {
    if (isCopied === null) return;
    const timer = setTimeout(() => setCopied(null), FEEDBACK_MS);
    return () => clearTimeout(timer);
  }, [isCopied]);
  const outcome = isCopied !== null && (isCopied ? "Copied" : "Not copied: select it by hand");
  return (
    <Button
      variant="ghost"
      size="small"
      // It has the focus, so a screen reader speaks its new name.
      aria-label={outcome || label}
      title={label}
      onClick={({ currentTarget }) => void copyText(text, currentTarget).then(setCopied)}
    >
      {isCopied ? <Check /> : <Copy />}
      {outcome}
    </Button>
  );
}
