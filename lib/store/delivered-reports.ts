import { and, sql } from "drizzle-orm";
import type { Json } from "@/lib/domain/json";
import { textOf, type MessageContent } from "@/lib/domain/message";
import { answerTo, type Database } from "./connection";
import type { Report } from "./report";
import { messages } from "./schema/trees";
import { journal } from "./schema/workflows";
import { isExternal, type ChildAgent, type Tree } from "./tree";

/** How the lines of a notice that hold a report begin. The rest of each is JSON. */
export const RESULT_LINE = "Result: ";
export const TEXT_LINE = "Final text: ";

/** An external child's report is stored only with its recipient, so its card reads it from there. */
export async function withDeliveredReports(db: Database, tree: Tree): Promise<Tree> {
  const children = [...tree.agents.values()].filter(isExternal);
  if (children.length === 0) return tree;
  const parents = [...new Set(children.map(({ parent }) => parent))];
  const listOf = (agents: { id: string }[]): ReturnType<typeof sql> =>
    sql`(select value from json_each(${JSON.stringify(agents.map(({ id }) => id))}))`;
  const read = await answerTo(
    db
      .select({ notes: messages.notes, parts: messages.parts })
      .from(messages)
      .where(
        and(
          sql`${messages.sessionId} in ${listOf(parents)}`,
          sql`${messages.notes} ->> '$.delivered.childId' in ${listOf(children)}`,
        ),
      ),
  );
  const journalled = await answerTo(
    db
      .select({ ending: journal.ending })
      .from(journal)
      .where(
        and(
          sql`${journal.sessionId} in ${listOf(parents)}`,
          sql`${journal.ending} ->> '$.childId' in ${listOf(children)}`,
        ),
      ),
  );
  for (const { ending } of journalled) {
    const child = tree.agents.get(ending.childId!) as ChildAgent;
    if (child.activation.settledAt !== null)
      child.deliveredReport = { result: ending.result, text: "" };
  }
  const unread = parents.flatMap(({ inbox }) => inbox.map(({ message }) => message));
  for (const notice of [...read, ...unread]) {
    const child = tree.agents.get(notice.notes.delivered?.childId ?? "");
    // A frozen tree can be older than the notice.
    if (child && isExternal(child) && child.activation.settledAt !== null) {
      child.deliveredReport = reportIn(notice);
    }
  }
  return tree;
}

function reportIn({ parts }: Pick<MessageContent, "parts">): Report {
  const lines = textOf(parts).split("\n");
  const valueAfter = (opening: string): Json => {
    const line = lines.find((one) => one.startsWith(opening));
    return line ? (JSON.parse(line.slice(opening.length)) as Json) : null;
  };
  return { result: valueAfter(RESULT_LINE), text: (valueAfter(TEXT_LINE) as string | null) ?? "" };
}
