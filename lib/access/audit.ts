import { desc, lt } from "drizzle-orm";
import { bulkInsert, type BulkWrite } from "@/lib/db/batch";
import type { Database, BatchQuery } from "@/lib/db/connection";
import { auditLog } from "@/lib/db/schema/accounts";
import type { AuditQuery } from "@/lib/domain/accounts";
import type { AuditEvent, AuditPage } from "@/lib/domain/audit";
import type { Principal } from "@/lib/domain/principal";
import type { Transaction } from "@/lib/store/transaction";
import type { Tree } from "@/lib/store/tree";
import type { Clock } from "@/lib/util/clock";
import { readSubjects } from "./audit-subjects";
import { authorize } from "./policy";

interface AuditActor {
  id: string;
  name: string;
}

/** An entry with no `seq` is given the next. */
const insertAuditRows = bulkInsert(auditLog) as BulkWrite<typeof auditLog.$inferInsert>;

/** For a decision about a tree, so that the change and its entry are stored together. */
export function recordAuditEvent(
  tx: Transaction,
  tree: Tree,
  actor: AuditActor,
  event: AuditEvent,
): void {
  tx.writeUncached(tree, (batch) => batch.add(insertAuditRows, rowFor(actor, event, tx.now)));
}

function rowFor(
  { id, name }: AuditActor,
  event: AuditEvent,
  at: number,
): typeof auditLog.$inferInsert {
  return { ...event, at, actorId: id, actorName: name };
}

/** Who did what to the team, its settings and its chats. */
export class Audit {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  /** For a batch, so that a change and its entry are stored together. */
  insertEntry(actor: AuditActor, event: AuditEvent): BatchQuery {
    return this.database.insert(auditLog).values(rowFor(actor, event, this.clock.now()));
  }

  async read(principal: Principal, { before, limit }: AuditQuery): Promise<AuditPage> {
    authorize(principal, { action: "manage-people" });
    const rows = await this.database
      .select()
      .from(auditLog)
      .where(before === undefined ? undefined : lt(auditLog.seq, before))
      .orderBy(desc(auditLog.seq))
      .limit(limit + 1);
    const subjectOf = await readSubjects(this.database, principal, rows);
    const entries = rows.slice(0, limit).map(({ actorId, actorName, detail, ...entry }) => ({
      ...entry,
      ...subjectOf(entry),
      actor: { id: actorId, name: actorName },
      detail: detail ?? undefined,
    }));
    const last = entries.at(-1);
    return { entries, next: last && rows.length > limit ? last.seq : null };
  }
}
