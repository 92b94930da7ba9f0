"use client";

import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { QueryList } from "@/components/ui/query-list";
import { Section } from "@/components/ui/section";
import { useAuditLog } from "@/lib/client/api/team";
import { formatTime } from "@/lib/client/text/format";
import { AUDIT_PHRASES, type AuditEntry } from "@/lib/domain/audit";

export function AuditLog(): ReactNode {
  const log = useAuditLog();
  return (
    <Section
      title="Audit log"
      text="Who did what, newest first. Chats appear by id, so that private ones stay private."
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

function AuditRow({ at, actor, action, target, detail }: AuditEntry): ReactNode {
  const timestamp = new Date(at).toISOString();
  return (
    <li className="flex gap-x-4 gap-y-0.5 px-4 py-2.5 max-sm:flex-col sm:items-baseline">
      <p className="min-w-0 flex-1 text-soft wrap-anywhere">
        <bdi title={actor.id} className="font-medium text-ink">
          {actor.name}
        </bdi>{" "}
        {AUDIT_PHRASES[action]} <bdi className="text-ink">{target}</bdi>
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
