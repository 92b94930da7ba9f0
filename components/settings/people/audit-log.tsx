"use client";

import Link from "next/link";
import type { ReactNode } from "react";
import { useLabelOf } from "@/components/team/use-label-of";
import { Button } from "@/components/ui/button";
import { QueryList } from "@/components/ui/query-list";
import { Section } from "@/components/ui/section";
import { useAuditLog } from "@/lib/client/api/team";
import { sessionHref } from "@/lib/client/browser/hrefs";
import { formatTime } from "@/lib/client/text/format";
import { AUDIT_PHRASES, type AuditEntry } from "@/lib/domain/audit";

export function AuditLog(): ReactNode {
  const log = useAuditLog();
  return (
    <Section
      title="Audit log"
      text="Who did what, newest first. Only chats that you can open are named."
    >
      <QueryList label="Audit log" query={log} empty="Nothing has happened yet.">
        {(entry) => <AuditRow key={entry.seq} {...entry} />}
      </QueryList>
      {log.hasNextPage && (
        <Button
          className="self-center"
          disabled={log.isFetchingNextPage}
          onClick={() => void log.fetchNextPage()}
        >
          Show older
        </Button>
      )}
    </Section>
  );
}

function AuditRow({ at, actor, action, subject, sessionId, detail }: AuditEntry): ReactNode {
  const labelOf = useLabelOf();
  const timestamp = new Date(at).toISOString();
  return (
    <li className="flex gap-x-4 gap-y-0.5 px-4 py-2.5 max-sm:flex-col sm:items-baseline">
      <p className="min-w-0 flex-1 text-soft wrap-anywhere">
        <bdi className="font-medium text-ink">{labelOf(actor)}</bdi> {AUDIT_PHRASES[action]}{" "}
        <bdi className="text-ink">
          {sessionId ? (
            <Link href={sessionHref(sessionId)} prefetch={false} className="underline">
              {subject}
            </Link>
          ) : (
            subject
          )}
        </bdi>
        {detail && (
          <span className="block text-xs text-muted first-letter:uppercase"> {detail}</span>
        )}
      </p>
      <time
        dateTime={timestamp}
        title={timestamp}
        className="shrink-0 text-xs text-muted tabular-nums"
      >
        {formatTime(at)}
      </time>
    </li>
  );
}
