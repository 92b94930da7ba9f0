import { and, eq, lt, sql } from "drizzle-orm";
import { runQuery } from "@/lib/db/connection";
import { messages, type ActivationRow } from "@/lib/db/schema/trees";
import type { FailedTool } from "@/lib/domain/odd-ones";
import { yieldToEventLoop } from "@/lib/util/clock";
import { getOrCreate } from "@/lib/util/maps";
import type { Store } from "./store";

const CHILDREN_PER_READ = 250;

type Answer = [seq: number, callId: string, tool: string, isError: 0 | 1];

const TOOL = sql`${messages.parts} ->> '$[0].name'`;
const IS_ERROR = sql`${messages.parts} ->> '$[0].isError'`;
const ANSWERS = sql`json_group_array(json_array(
  ${messages.seq}, ${messages.parts} ->> '$[0].callId', ${TOOL}, ${IS_ERROR}
))`.mapWith((json: string) => JSON.parse(json) as Answer[]);

/** The rows before a result never change, so each activation's are read once. */
const known = new WeakMap<ActivationRow, FailedTool | null>();

/** By child, the tool that had failed when each of these completed activations gave its result. */
export async function readFailedTools(
  { database, clock }: Store,
  activations: ActivationRow[],
): Promise<Map<string, FailedTool>> {
  const unknown = activations.filter((activation) => !known.has(activation));
  for (let from = 0; from < unknown.length; from += CHILDREN_PER_READ) {
    if (from > 0) await yieldToEventLoop(clock);
    const some = unknown.slice(from, from + CHILDREN_PER_READ);
    const ends = Object.fromEntries(some.map(({ childId, resultSeq }) => [childId, resultSeq]));
    const rows = await runQuery(
      database
        .select({ childId: messages.sessionId, answers: ANSWERS })
        .from(sql`json_each(${JSON.stringify(ends)}) as child`)
        .crossJoin(messages)
        .where(
          and(
            eq(messages.sessionId, sql`child.key`),
            lt(messages.seq, sql`child.value`),
            eq(messages.role, "tool"),
            // A refused result is a reason of its own, and a recipe's check is not the child's call.
            sql`${TOOL} <> 'final_output' and ${messages.notes} -> 'check' is null`,
          ),
        )
        .groupBy(messages.sessionId)
        .having(sql`max(${IS_ERROR})`),
    );
    const found = new Map(rows.map(({ childId, answers }) => [childId, failedToolIn(answers)]));
    for (const activation of some) known.set(activation, found.get(activation.childId) ?? null);
  }
  const failures = new Map<string, FailedTool>();
  for (const activation of activations) {
    const failure = known.get(activation);
    if (failure) failures.set(activation.childId, failure);
  }
  return failures;
}

/** A failure from which the child recovered, by calling the same tool with success, is none. */
function failedToolIn(unordered: Answer[]): FailedTool | null {
  const answers = unordered.toSorted(([a], [b]) => a - b);
  const tallies = new Map<string, { failed: number; calls: number }>();
  for (const [, , tool, isError] of answers) {
    const tally = getOrCreate(tallies, tool, () => ({ failed: 0, calls: 0 }));
    tally.calls++;
    tally.failed += isError;
  }
  for (const [back, [seq, callId, tool, isError]] of answers.toReversed().entries()) {
    const tally = tallies.get(tool);
    if (tally && isError && (back === 0 || tally.failed === tally.calls)) {
      return { kind: "tool", tool, ...tally, step: { seq, callId } };
    }
  }
  return null;
}
