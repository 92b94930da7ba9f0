import { Check, Link2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { copyText } from "@/lib/client/browser/clipboard";
import { useLive, useLiveSession } from "@/lib/client/live/use-live";
import { parsePreviewToken } from "@/lib/domain/share-paths";

/** On a shared page, the address of one message. Where it cannot be copied, it is followed. */
export function MessageLink({ seq }: { seq: number }): ReactNode {
  const live = useLiveSession();
  const sessionId = useLive((state) => state.session.id);
  const [isCopied, setCopied] = useState(false);
  if (!live.visit || parsePreviewToken(live.visit.token)) return null;
  const copy = async (anchor: HTMLAnchorElement): Promise<void> => {
    if (await copyText(anchor.href, anchor)) setCopied(true);
    else window.location.assign(anchor.href);
  };
  return (
    <a
      href={live.hrefOf(sessionId, seq)}
      aria-label="Copy a link to this message"
      title="Copy a link to this message"
      data-copied={isCopied || undefined}
      className="absolute -end-3.5 top-1.5 grid h-7 w-3.5 place-items-center rounded-md text-muted opacity-0 group-hover/row:opacity-100 hover:text-ink focus-visible:opacity-100 data-copied:text-good data-copied:opacity-100 md:-end-6 md:w-6 pointer-coarse:opacity-50"
      onBlur={() => setCopied(false)}
      onClick={(event) => {
        event.preventDefault();
        void copy(event.currentTarget);
      }}
    >
      {isCopied ? <Check className="size-3.5" /> : <Link2 className="size-3.5" />}
      <output className="sr-only">{isCopied && "Copied"}</output>
    </a>
  );
}
