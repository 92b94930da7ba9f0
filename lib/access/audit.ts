import { desc, lt } from "drizzle-orm";
import type { AuditQuery } from "@/lib/domain/accounts";
import type { AuditEvent, AuditPage } from "@/lib/domain/audit";
import type { Clock } from "@/lib/domain/clock";
import type { Principal } from "@/lib/domain/principal";
import { bulkInsert, type BulkWrite } from "@/lib/store/batch";
import type { Database, Write } from "@/lib/store/connection";
import { auditLog } from "@/lib/store/schema/accounts";
import type { Transaction } from "@/lib/store/transaction";
import type { Tree } from "@/lib/store/tree";
import { authorize } from "./policy";

interface Actor {
  id: string;
  name: string;
}

/** An entry with no `seq` is given the next. */
const insertEntry = bulkInsert(auditLog) as BulkWrite<typeof auditLog.$inferInsert>;

/** For a decision about a tree, so that the change and its entry are stored together. */
export function recordIn(tx: Transaction, tree: Tree, actor: Actor, event: AuditEvent): void {
  tx.writeBeside(tree, (batch) => batch.add(insertEntry, rowFor(actor, event, tx.now)));
}

function rowFor({ id, name }: Actor, event: AuditEvent, at: number): typeof auditLog.$inferInsert {
  return { ...event, at, actorId: id, actorName: name };
}

/** Who did what to the team, its settings and its chats. */
export class Audit {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  /** For a batch, so that a change and its entry are stored together. */
  entry(actor: Actor, event: AuditEvent): Write {
    return this.database.insert(auditLog).values(rowFor(actor, event, this.clock.now()));
  }

  settingEntry(actor: Actor, target: string, detail = "saved"): Write {
    return this.entry(actor, { action: "settings.changed", target, detail });
  }

  async read(principal: Principal, { before, limit }: AuditQuery): Promise<AuditPage> {
    authorize(principal, { action: "manage-people" });
    const rows = await this.database
      .select()
      .from(auditLog)
      .where(before === undefined ? undefined : lt(auditLog.seq, before))
      .orderBy(desc(auditLog.seq))
      .limit(limit + 1);
    const entries = rows.slice(0, limit).map(({ actorId, actorName, detail, ...entry }) => ({
      ...entry,
      actor: { id: actorId, name: actorName },
      detail: detail ?? undefined,
    }));
    return { entries, next: rows.length > limit ? entries.at(-1)!.seq : null };
  }
}
