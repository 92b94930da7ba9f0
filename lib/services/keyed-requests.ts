import { and, eq, gt, lte } from "drizzle-orm";
import { runQuery, type Database } from "@/lib/db/connection";
import { keyedRequests } from "@/lib/db/schema/keyed-requests";
import type { Reader } from "@/lib/domain/shares";
import type { Clock } from "@/lib/util/clock";
import { sha256Hex } from "@/lib/util/digest";
import { errorLogFields } from "@/lib/util/error-log-fields";
import type { Log } from "@/lib/util/log";
import { isProblem, Problem } from "@/lib/util/problem";
import { createSealer } from "@/lib/util/sealing";

const KEPT_MS = 24 * 3_600_000;

type Row = typeof keyedRequests.$inferSelect;

interface Deps {
  database: Database;
  secret: string;
  clock: Clock;
  newId: () => string;
  log: Log;
}

export interface KeyedRequest {
  key: string;
  /** All that it asks for. A repeat must ask for the same. */
  content: string;
  /** Whether `work` can run again after a crash, because it finds what it made by `requestId`. */
  isResumable: boolean;
  /** Resolves to the answer. Each try of one request is given the same id. */
  work(requestId: string): Promise<string>;
}

/**
 * Does the work of a request once for each idempotency key, and gives every repeat the first
 * answer. The request is stored before its work, so a crash in between cannot go unnoticed.
 */
export class KeyedRequests {
  /** The newest try under each key, which a repeat waits for. */
  private readonly tries = new Map<string, Promise<string>>();

  constructor(private readonly deps: Deps) {}

  async answer(caller: Reader, request: KeyedRequest): Promise<string> {
    const id = sha256Hex(JSON.stringify([caller.id, request.key]));
    const start = (): Promise<string> => this.answerAlone(id, request);
    const answer = this.tries.get(id)?.then(start, start) ?? start();
    this.tries.set(id, answer);
    try {
      return await answer;
    } finally {
      if (this.tries.get(id) === answer) this.tries.delete(id);
    }
  }

  private async answerAlone(id: string, request: KeyedRequest): Promise<string> {
    const { database, secret } = this.deps;
    const fingerprint = sha256Hex(JSON.stringify([request.key, request.content]));
    // An answer may hold an API key. The idempotency key is not stored, so no backup opens it.
    const sealer = await createSealer(secret + request.key);
    const earlier = await this.find(id);
    if (earlier) {
      if (earlier.fingerprint !== fingerprint) {
        throw new Problem(422, "This idempotency key has been used for a different request.");
      }
      const stored = earlier.sealedAnswer && (await sealer.open(earlier.sealedAnswer, id));
      if (stored) return stored;
      if (!request.isResumable) {
        throw new Problem(
          409,
          "Skein was interrupted at the first try, which may have worked. Check before you try again.",
        );
      }
    }
    const { requestId } = earlier ?? (await this.begin(id, fingerprint));
    const own = eq(keyedRequests.id, id);
    const answer = await request.work(requestId).catch(async (error: unknown) => {
      // A refused request leaves its key free. One that may be half done keeps its `requestId`.
      if (isProblem(error) && (error.status < 500 || !request.isResumable)) {
        await this.record(database.delete(keyedRequests).where(own));
      }
      throw error;
    });
    const sealedAnswer = await sealer.seal(answer, id);
    await this.record(database.update(keyedRequests).set({ sealedAnswer }).where(own));
    return answer;
  }

  private async find(id: string): Promise<Row | undefined> {
    const { database, clock } = this.deps;
    const isKept = gt(keyedRequests.createdAt, clock.now() - KEPT_MS);
    const query = database.select().from(keyedRequests);
    return (await runQuery(query.where(and(eq(keyedRequests.id, id), isKept))))[0];
  }

  private async begin(id: string, fingerprint: string): Promise<Row> {
    const { database, clock, newId } = this.deps;
    const row = { id, fingerprint, requestId: newId(), sealedAnswer: null, createdAt: clock.now() };
    await runQuery(
      database.batch([
        database.delete(keyedRequests).where(lte(keyedRequests.createdAt, row.createdAt - KEPT_MS)),
        database.insert(keyedRequests).values(row),
      ]),
    );
    return row;
  }

  /** The caller is owed the work's outcome even if this fails. A repeat then finds it interrupted. */
  private async record(outcome: PromiseLike<unknown>): Promise<void> {
    await runQuery(outcome).catch((error: unknown) =>
      this.deps.log("request.outcome-not-stored", errorLogFields(error)),
    );
  }
}
