import {
  StorageError,
  storageProblem,
  type DbConnection,
  type SqlRows,
  type Statement,
} from "@/lib/db/connection";
import { required } from "@/lib/util/assert";
import type { Clock } from "@/lib/util/clock";
import { errorLogFields } from "@/lib/util/error-log-fields";
import type { Log } from "@/lib/util/log";
import { SerialQueue } from "@/lib/util/serial-queue";
import type { CommitEvent, CommitEventOf } from "./commit-events";
import { Transaction } from "./transaction";

/** Reads the cached rows, and records changes in the transaction. It may be run more than once. */
export type Decision<Result> = (tx: Transaction) => Result;

/** A batch and all that follows from it hold the thread. Between batches, streams get their turn. */
const MAX_GROUP = 64;

interface PendingDecision {
  decide: Decision<unknown>;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

export interface WriterDeps {
  connection: DbConnection;
  clock: Clock;
  newId: () => string;
  log: Log;
  /**
   * Says that the cache can no longer be trusted: a newer owner has come, or a batch that was given
   * up for lost has turned out to be stored.
   */
  onDeposed: () => void;
}

/**
 * The only way to change the database.
 *
 * Decisions run one after another, each seeing the changes of those before it, so a check and its
 * write are atomic. Those that wait in the same tick are committed in batches. Their changes are
 * taken back out of the cache until the batch is stored, so nothing else ever sees unstored state.
 */
export class Writer {
  private waiting: PendingDecision[] = [];
  private readonly queue = new SerialQueue();
  private listeners: ((events: CommitEvent[]) => void)[] = [];
  private lastSent = 0;
  private lastStored = 0;

  private constructor(
    private readonly deps: WriterDeps,
    private readonly epoch: number,
  ) {}

  /** Takes the database over. */
  static async claim(deps: WriterDeps): Promise<Writer> {
    const sql = `insert into owner values (1, 1, 0)
      on conflict do update set epoch = epoch + 1, last_batch = 0 returning epoch`;
    const [rows] = await deps.connection.write([{ sql, args: [] }]);
    const epoch = Number(required(rows?.[0], "an upsert returns its row")[0]);
    return new Writer(deps, epoch);
  }

  /** Listeners hear of each batch once it is stored, before its decisions resolve. */
  onCommit(listener: (events: CommitEvent[]) => void): void {
    this.listeners.push(listener);
  }

  /** The same, for each event of one type. */
  on<Type extends CommitEvent["type"]>(
    type: Type,
    listener: (event: CommitEventOf<Type>) => void,
  ): void {
    const isWanted = (event: CommitEvent): event is CommitEventOf<Type> => event.type === type;
    this.onCommit((events) => {
      for (const event of events) if (isWanted(event)) this.notify(listener, event);
    });
  }

  /** Resolves once stored. A decision that throws changes nothing. */
  commit<Result>(decide: Decision<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.waiting.push({ decide, resolve, reject }) === 1) this.scheduleGroup();
    });
  }

  /** For tables that are not cached, such as accounts. */
  async execute(statement: Statement): Promise<SqlRows> {
    const [rows = []] = await this.executeAll([statement]);
    return rows;
  }

  /** The same for several statements: all take effect, or none. */
  executeAll(statements: Statement[]): Promise<SqlRows[]> {
    return this.betweenCommits(() => this.store(statements));
  }

  /** The same for statements made from what is stored, with no commit between the two. */
  readThenWrite(prepare: () => Promise<Statement[]>): Promise<void> {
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
    this.deps.clock.after(0, () => {
      void this.betweenCommits(() => {
        const group = this.waiting.splice(0, MAX_GROUP);
        if (this.waiting.length > 0) this.scheduleGroup();
        return this.commitGroup(group);
      });
    });
  }

  private async commitGroup(group: PendingDecision[]): Promise<void> {
    const tx = new Transaction(this.deps.clock.now(), this.deps.newId);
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
      // Each is tried alone, so that only the one at fault fails.
      for (const waiting of group) {
        if (group.length === 1) waiting.reject(error);
        else await this.commitGroup([waiting]);
      }
      return;
    }
    const events = tx.reapply();
    for (const answer of answers) answer();
    for (const listener of this.listeners) this.notify(listener, events);
  }

  /** One listener's bug must not keep the others, which start the work, from hearing of a commit. */
  private notify<News>(listener: (news: News) => void, news: News): void {
    try {
      listener(news);
    } catch (error) {
      this.deps.log("listener.failed", errorLogFields(error));
    }
  }

  private async store(statements: Statement[]): Promise<SqlRows[]> {
    const batch = ++this.lastSent;
    // `epoch` may not be null, so this raises if the database is not as this writer left it.
    const guard = {
      sql: "update owner set epoch = case when epoch = ? and last_batch = ? then epoch end, last_batch = ?",
      args: [this.epoch, this.lastStored, batch],
    };
    try {
      const [, ...answers] = await this.deps.connection.write([guard, ...statements]);
      this.lastStored = batch;
      return answers;
    } catch (error) {
      const [owner] = await this.deps.connection
        .read({ sql: "select epoch, last_batch from owner", args: [] })
        .catch(() => []);
      // The guard's own failure looks permanent, and without that row it cannot be ruled out.
      if (!owner) throw new StorageError(error);
      const [epoch, lastBatch] = owner;
      if (epoch === this.epoch && lastBatch === this.lastStored) throw storageProblem(error);
      if (epoch === this.epoch && lastBatch === batch) {
        // Only the answer was lost, as can happen over a network.
        this.lastStored = batch;
        return statements.map(() => []);
      }
      this.deps.onDeposed();
      throw new StorageError(error);
    }
  }
}
