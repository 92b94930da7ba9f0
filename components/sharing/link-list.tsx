import { Globe, Unlink, Users } from "lucide-react";
import type { ReactNode } from "react";
import { RemoveButton } from "@/components/resources/remove-button";
import { CopyField } from "@/components/ui/copy-field";
import { Skeleton } from "@/components/ui/skeleton";
import { request } from "@/lib/client/api/http";
import { formatDateTime } from "@/lib/client/text/format";
import type { LinkLapseReason, Share } from "@/lib/domain/shares";
import { pluralize } from "@/lib/util/text";

const LAPSES: Record<LinkLapseReason, string> = {
  expired: "This link has expired.",
  "public-links-off":
    "Suspended while public links are turned off. It will work again once they are on, unless you revoke it.",
  "creator-lost-right":
    "Suspended while its creator may not share this chat. Revoke it to end it for good.",
};

interface Props {
  sessionId: string;
  /** Undefined while they load. */
  shares: Share[] | undefined;
  /** The one just made, whose address takes the focus. */
  newestId: string | null;
}

export function LinkList({ sessionId, shares, newestId }: Props): ReactNode {
  return (
    <section aria-label="Links" className="flex flex-col gap-2">
      <h3 className="text-xs font-medium text-muted">Links</h3>
      {!shares && <Skeleton label="Loading links" bars={["h-16"]} />}
      {shares?.length === 0 && <p className="text-muted">There is no link yet.</p>}
      <ul className="flex flex-col gap-2">
        {shares?.map((share) => (
          <Item
            key={share.id}
            share={share}
            isOfChild={share.sessionId !== sessionId}
            isNew={share.id === newestId}
          />
        ))}
      </ul>
    </section>
  );
}

function takeFocus(item: HTMLElement | null): void {
  item?.querySelector("input")?.focus();
}

function Item({
  share,
  isOfChild,
  isNew,
}: {
  share: Share;
  isOfChild: boolean;
  isNew: boolean;
}): ReactNode {
  const { audience, detail, frozenAt, expiresAt, lapse, url } = share;
  const AudienceIcon = audience === "public" ? Globe : Users;
  const terms = [
    audience === "public" ? "Anyone" : "Team",
    detail === "full" ? "Full detail" : "Conversation",
    frozenAt === null ? "Live" : "Frozen",
  ];
  const facts = [
    !share.childTranscripts && "Children as cards only",
    share.comments && "With comments",
    share.files.length > 0 && pluralize(share.files.length, "file"),
    isOfChild && `Shares “${share.title}”`,
    `${frozenAt === null ? "Made" : "As of"} ${formatDateTime(share.createdAt)}`,
    expiresAt !== null && lapse !== "expired" && `Expires ${formatDateTime(expiresAt)}`,
  ];
  return (
    <li
      ref={isNew ? takeFocus : undefined}
      className={`flex flex-col gap-1.5 rounded-xl border p-2.5 pt-1.5 ${isNew ? "border-accent/50" : ""}`}
    >
      <div className="flex items-center gap-2">
        {lapse ? <Unlink className="text-warn" /> : <AudienceIcon className="text-muted" />}
        <span className="flex-1 truncate font-medium">{terms.join(" · ")}</span>
        <RemoveButton
          verb="Revoke"
          what="this link"
          text="It stops working at once, also for those who have it open. This cannot be undone."
          send={() => request("DELETE /shares/{id}", { params: { id: share.id } })}
        />
      </div>
      {lapse ? (
        <p className="text-xs text-warn">{LAPSES[lapse]}</p>
      ) : (
        <CopyField label="Address of the link" text={url} />
      )}
      <p className="text-xs text-muted wrap-anywhere">{facts.filter(Boolean).join(" · ")}</p>
    </li>
  );
}
