import { eq, type SQL } from "drizzle-orm";
import type { SQLiteColumn, SQLiteTable } from "drizzle-orm/sqlite-core";
import { runQuery, type BatchQuery, type Database } from "@/lib/db/connection";
import type { AuditEvent } from "@/lib/domain/audit";
import type { Principal } from "@/lib/domain/principal";
import { NO_VERSION, type Versioned } from "@/lib/domain/resource";
import type { Clock } from "@/lib/util/clock";
import { Problem } from "@/lib/util/problem";
import { SerialQueue } from "@/lib/util/serial-queue";
import type { Audit } from "./audit";

export interface ResourceDeps {
  database: Database;
  audit: Audit;
  clock: Clock;
}

interface ResourceRow extends Versioned {
  id: string;
}

/** A row as it is given to the store, which sets the version. */
type Unversioned<Row> = Omit<Row, "version"> & { id: string };

export type ResourceChange = "added" | "changed" | "deleted";

export interface ResourceKind<Row extends ResourceRow> {
  /** It has the `resourceColumns`. */
  table: SQLiteTable & { $inferSelect: Row; id: SQLiteColumn };
  /** What messages call one, such as "saved workflow". */
  noun: string;
  /** What the audit log says of a change. */
  audit(change: ResourceChange, row: Row): AuditEvent;
  limit?: {
    max: number;
    /** The rows that count against a new one, such as its owner's. By default, all of them. */
    among?(row: Row): SQL;
    refusal: string;
  };
}

/**
 * Keeps the rows of one kind of team resource. It stores each change in one batch with its audit
 * entry, and checks the version and the limit. Who may make a change is for its caller to ask.
 *
 * One process owns the database, so making changes one at a time keeps a check and its write atomic.
 */
export class ResourceStore<Row extends ResourceRow> {
  private readonly changes = new SerialQueue();

  constructor(
    private readonly deps: ResourceDeps,
    private readonly kind: ResourceKind<Row>,
  ) {}

  async list({ where, orderBy }: { where?: SQL; orderBy?: SQL } = {}): Promise<Row[]> {
    const { table } = this.kind;
    const query = this.deps.database.select().from(table).where(where);
    // Drizzle cannot work out the type of a row from a table that is itself generic.
    return (await runQuery(query.orderBy(orderBy ?? table.id))) as Row[];
  }

  async find(id: string): Promise<Row | undefined> {
    const [row] = await this.list({ where: eq(this.kind.table.id, id) });
    return row;
  }

  async get(id: string): Promise<Row> {
    const row = await this.find(id);
    if (!row) throw new Problem(404, `There is no such ${this.kind.noun}.`);
    return row;
  }

  create(actor: Principal, row: Unversioned<Row>): Promise<Row> {
    return this.put(actor, row.id, () => row, NO_VERSION);
  }

  /** Adds or replaces a row. Nothing else changes it between `build` and the write. */
  put(
    actor: Principal,
    id: string,
    build: (stored: Row | undefined) => Unversioned<Row>,
    expectedVersion?: number,
  ): Promise<Row> {
    const { database, clock } = this.deps;
    const { table } = this.kind;
    return this.changes.run(async () => {
      const stored = await this.find(id);
      // A count would start again when a name is deleted and reused, and match an old version.
      const version = Math.max(clock.now(), (stored?.version ?? NO_VERSION) + 1);
      const row = { ...build(stored), version } as Row;
      this.checkVersion(stored, expectedVersion);
      if (stored) {
        const update = database.update(table).set(row).where(eq(table.id, id));
        await this.commit(actor, "changed", row, update);
      } else {
        await this.checkLimit(row);
        await this.commit(actor, "added", row, database.insert(table).values(row));
      }
      return row;
    });
  }

  remove(actor: Principal, id: string, expectedVersion?: number): Promise<void> {
    const { table } = this.kind;
    return this.changes.run(async () => {
      const stored = await this.get(id);
      this.checkVersion(stored, expectedVersion);
      const deletion = this.deps.database.delete(table).where(eq(table.id, id));
      await this.commit(actor, "deleted", stored, deletion);
    });
  }

  private async commit(
    actor: Principal,
    change: ResourceChange,
    row: Row,
    write: BatchQuery,
  ): Promise<void> {
    const { database, audit } = this.deps;
    const entry = audit.insertEntry(actor, this.kind.audit(change, row));
    await runQuery(database.batch([write, entry]));
  }

  private checkVersion(stored: Row | undefined, expected: number | undefined): void {
    const currentVersion = stored?.version ?? NO_VERSION;
    if (expected === undefined || expected === currentVersion) return;
    const { noun } = this.kind;
    const detail =
      expected === NO_VERSION
        ? `This ${noun} already exists, and saving would replace it.`
        : `Someone else has ${stored ? "changed" : "deleted"} this ${noun} in the meantime.`;
    throw new Problem(409, detail, { currentVersion });
  }

  private async checkLimit(row: Row): Promise<void> {
    const { table, limit } = this.kind;
    if (!limit) return;
    const count = await runQuery(this.deps.database.$count(table, limit.among?.(row)));
    if (count >= limit.max) throw new Problem(409, limit.refusal);
  }
}
