import type { Clock } from "@/lib/domain/clock";
import { Queue } from "@/lib/domain/queue";
import { StorageError, type Connection, type Rows, type Statement } from "./connection";
import { Transaction, type Changes, type Stamps } from "./transaction";

/** Reads the cached rows, and records changes in the transaction. It may be run more than once. */
export type Decision<Result> = (tx: Transaction) => Result;

/** A batch and all that follows from it hold the thread. Between batches, streams get their turn. */
const MAX_GROUP = 64;

interface Waiting {
  decide: Decision<unknown>;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/**
 * The only way to change the database.
 *
 * Decisions run one after another, each seeing the changes of those before it, so a check and its
 * write are atomic. Those that wait in the same tick are committed in batches. Their changes are
 * taken back out of the cache until the batch is stored, so nothing else ever sees unstored state.
 */
export class Writer {
  private waiting: Waiting[] = [];
  private readonly queue = new Queue();
  private listeners: ((changes: Changes) => void)[] = [];
  private lastSent = 0;
  private lastStored = 0;

  private constructor(
    private readonly connection: Connection,
    private readonly clock: Clock,
    private readonly stamps: Stamps,
    private readonly epoch: number,
    private readonly onDeposed: () => void,
  ) {}

  /**
   * Takes the database over. `onDeposed` says that the cache can no longer be trusted: a newer owner
   * has come, or a batch that was given up for lost has turned out to be stored.
   */
  static async claim(
    connection: Connection,
    clock: Clock,
    newId: () => string,
    onDeposed: () => void,
  ): Promise<Writer> {
    const sql = `insert into owner values (1, 1, 0)
      on conflict do update set epoch = epoch + 1, last_batch = 0 returning epoch`;
    const [rows] = await connection.write([{ sql, args: [] }]);
    const stamps = { now: () => clock.now(), newId };
    return new Writer(connection, clock, stamps, Number(rows![0]![0]), onDeposed);
  }

  /** Listeners hear of each batch once it is stored, before its decisions resolve. */
  onCommit(listener: (changes: Changes) => void): void {
    this.listeners.push(listener);
  }

  /** Resolves once stored. A decision that throws changes nothing. */
  commit<Result>(decide: Decision<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.waiting.push({ decide, resolve, reject }) === 1) this.scheduleGroup();
    });
  }

  /** For tables that are not cached, such as accounts. */
  async execute(statement: Statement): Promise<Rows> {
    const [rows] = await this.executeAll([statement]);
    return rows!;
  }

  /** The same for several statements: all take effect, or none. */
  executeAll(statements: Statement[]): Promise<Rows[]> {
    return this.betweenCommits(() => this.store(statements));
  }

  /** The same for statements made from what is stored, with no commit between the two. */
  derive(prepare: () => Promise<Statement[]>): Promise<void> {
    return this.betweenCommits(async () => {
      const statements = await prepare();
      if (statements.length > 0) await this.store(statements);
    });
  }

  /** While `work` runs, the cache and the database agree and stand still. */
  betweenCommits<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.queue.run(work);
  }

  private scheduleGroup(): void {
    this.clock.after(0, () => {
      void this.betweenCommits(() => {
        const group = this.waiting.splice(0, MAX_GROUP);
        if (this.waiting.length > 0) this.scheduleGroup();
        return this.commitGroup(group);
      });
    });
  }

  private async commitGroup(group: Waiting[]): Promise<void> {
    const tx = new Transaction(this.stamps);
    const answers = group.map((waiting) => {
      const savepoint = tx.savepoint();
      try {
        const result = waiting.decide(tx);
        return () => waiting.resolve(result);
      } catch (error) {
        tx.rollBackTo(savepoint);
        return () => waiting.reject(error);
      }
    });
    const statements = tx.suspend();
    try {
      if (statements.length > 0) await this.store(statements);
    } catch (error) {
      if (group.length === 1) return group[0]!.reject(error);
      for (const waiting of group) await this.commitGroup([waiting]);
      return;
    }
    const changes = tx.reapply();
    for (const answer of answers) answer();
    for (const listener of this.listeners) listener(changes);
  }

  private async store(statements: Statement[]): Promise<Rows[]> {
    const batch = ++this.lastSent;
    // `epoch` may not be null, so this raises if the database is not as this writer left it.
    const guard = {
      sql: "update owner set epoch = case when epoch = ? and last_batch = ? then epoch end, last_batch = ?",
      args: [this.epoch, this.lastStored, batch],
    };
    try {
      const [, ...answers] = await this.connection.write([guard, ...statements]);
      this.lastStored = batch;
      return answers;
    } catch (error) {
      const [owner] = await this.connection
        .read({ sql: "select epoch, last_batch from owner", args: [] })
        .catch(() => []);
      const [epoch, lastBatch] = owner ?? [this.epoch, this.lastStored];
      if (epoch === this.epoch && lastBatch === batch) {
        // Only the answer was lost, as can happen over a network.
        this.lastStored = batch;
        return statements.map(() => []);
      }
      if (epoch !== this.epoch || lastBatch !== this.lastStored) this.onDeposed();
      throw new StorageError(error);
    }
  }
}
