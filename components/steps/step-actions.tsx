import { Check } from "lucide-react";
import { type ReactNode, use, useState } from "react";
import { useShell } from "@/components/shell/shell-context";
import { Button, ButtonAnchor } from "@/components/ui/button";
import { copyText } from "@/lib/client/browser/clipboard";
import { externalResultHref } from "@/lib/client/browser/hrefs";
import { useLiveSession } from "@/lib/client/live/use-live";
import { parsePreviewToken } from "@/lib/domain/share-paths";
import { EXTERNAL_RESULT } from "@/lib/domain/step-address";
import { StepContext } from "./step";

/** Where there is a mouse, they show only while it is over their row or they have the focus. */
export const ON_HOVER_CLASSES =
  "group-hover/row:opacity-100 focus-within:opacity-100 pointer-fine:opacity-0";

/** The buttons of the `Step` that this is in. */
export function StepActions(): ReactNode {
  const live = useLiveSession();
  const { canWrite } = useShell();
  const context = use(StepContext);
  // A link that is only previewed has no address yet.
  if (!context || (live.visit && parsePreviewToken(live.visit.token))) return null;
  const { sessionId, step, prepareComment, beginComment } = context;
  const href =
    step.seq === EXTERNAL_RESULT.seq
      ? externalResultHref(live.hrefOf(live.get().session.id), sessionId)
      : live.hrefOf(sessionId, step);
  return (
    <>
      <CopyLink href={href} label={`Copy a link to this ${step.kind}`} />
      {canWrite && (
        <Button
          variant="ghost"
          size="small"
          aria-label={`Comment on this ${step.kind}`}
          title="Comment"
          onFocus={prepareComment}
          onPointerEnter={prepareComment}
          onClick={({ currentTarget }) => beginComment(currentTarget)}
          className="comment-icon"
        />
      )}
    </>
  );
}

/** Where the address cannot be copied, it is followed. */
function CopyLink({ href, label }: { href: string; label: string }): ReactNode {
  const [isCopied, setCopied] = useState(false);
  const copy = async (anchor: HTMLAnchorElement): Promise<void> => {
    if (await copyText(anchor.href, anchor)) setCopied(true);
    else window.location.assign(anchor.href);
  };
  return (
    <ButtonAnchor
      href={href}
      variant="ghost"
      size="small"
      aria-label={isCopied ? "Copied" : label}
      title="Copy link"
      className={isCopied ? undefined : "link-icon"}
      onBlur={() => setCopied(false)}
      onClick={(event) => {
        event.preventDefault();
        void copy(event.currentTarget);
      }}
    >
      {isCopied && <Check />}
      {isCopied && "Copied"}
    </ButtonAnchor>
  );
}

/**
 * A step of one line, with its buttons at the end. On a phone two would leave it no room, so there
 * they go beneath it once it is open. They go there too if it is drawn as a card.
 */
export function StepLine({ children }: { children: ReactNode }): ReactNode {
  const { canWrite } = useShell();
  const onPhone = canWrite
    ? "touch:static touch:ms-3 touch:-mt-2 touch:hidden touch:bg-transparent touch:group-has-aria-expanded/row:flex"
    : "touch:h-full touch:max-h-11 touch:bg-transparent";
  return (
    <div className={`group/row relative ${canWrite ? "" : "touch:pe-11"}`}>
      {children}
      <div
        className={`absolute end-0 top-0 flex items-center rounded-md bg-canvas group-has-[article]/row:static group-has-[article]/row:-ms-2 group-has-[article]/row:flex! ${ON_HOVER_CLASSES} ${onPhone}`}
      >
        <StepActions />
      </div>
    </div>
  );
}
