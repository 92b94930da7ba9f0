import { and, eq, sql } from "drizzle-orm";
import { runQuery, type Database } from "@/lib/db/connection";
import { messages } from "@/lib/db/schema/trees";
import type { ComparedRun } from "@/lib/domain/trials";
import { required } from "@/lib/util/assert";
import type { Agent, TrialAgent } from "./tree";

/** Those that have not been discarded. */
export function keptTrialsOf({ trials }: Agent): TrialAgent[] {
  return trials.filter(({ session }) => session.trial.state !== "discarded");
}

export function isOpenTrial({ session }: Agent): boolean {
  return session.trial?.state === "open";
}

/** The words with which a local child was started. */
export async function readTask(db: Database, child: Agent): Promise<string> {
  const [row] = await runQuery(
    db
      .select({ parts: messages.parts })
      .from(messages)
      .where(and(eq(messages.sessionId, child.id), sql`${messages.notes} ->> '$.task'`))
      .orderBy(messages.seq)
      .limit(1),
  );
  const task = row?.parts.find((part) => part.type === "text");
  return required(task, "a local child is made with its task").text;
}

/** The calls of its own that have been answered, without their arguments or its result. */
export function readToolCalls(db: Database, child: Agent): Promise<ComparedRun["toolCalls"]> {
  const name = sql<string>`${messages.parts} ->> '$[0].name'`;
  const isError = sql`${messages.parts} ->> '$[0].isError'`.mapWith(Boolean);
  return runQuery(
    db
      .select({ name, isError })
      .from(messages)
      .where(
        and(
          eq(messages.sessionId, child.id),
          eq(messages.role, "tool"),
          sql`${name} <> 'final_output'`,
        ),
      )
      .orderBy(messages.seq),
  );
}
