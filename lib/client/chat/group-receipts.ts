import { endedIn, type GroupTally } from "@/lib/domain/message";
import { statusAfter, type Card } from "@/lib/domain/session";
import { getOrCreate } from "@/lib/util/maps";
import { pluralize } from "@/lib/util/text";
import { isChildSession, type SessionState } from "../live/session-state";
import { hasEnded } from "../live/subtree";
import { formatExactCount } from "../text/format";
import type { NoticeRow, PlacedRow, TranscriptRowData } from "./transcript-rows";

const MINUTE_MS = 60_000;

/**
 * Makes one row of each group's notices, in the place of the latest. A notice that a link has
 * `landed` on also keeps a row of its own.
 */
export function foldReceipts(
  stored: readonly PlacedRow[],
  pending: readonly TranscriptRowData[],
  landed: ReadonlySet<string> | null,
): { stored: PlacedRow[]; pending: TranscriptRowData[] } {
  const groups = new Map<string, NoticeRow[]>();
  for (const row of [...stored, ...pending]) {
    if (row.kind !== "notice" || !row.message.notes.group) continue;
    getOrCreate(groups, row.message.notes.group.id, () => []).push(row);
  }
  function fold<Row extends TranscriptRowData>(row: Row): Row[] {
    const tally = row.kind === "notice" && row.message.notes.group;
    const notices = tally && groups.get(tally.id);
    if (!notices) return [row];
    const own = landed?.has(row.key) ? [row] : [];
    if (notices.at(-1)?.key !== row.key) return own;
    return [...own, { ...row, key: `notices:${tally.id}`, kind: "notices", tally, notices }];
  }
  return { stored: stored.flatMap(fold), pending: pending.flatMap(fold) };
}

/** How many of these notices tell of a failure after which the child has been run again. */
export function countRetried(
  notices: readonly Pick<NoticeRow, "message">[],
  cards: ReadonlyMap<string, Card>,
): number {
  return notices.filter(({ message: { notes } }) => {
    const card = notes.delivered && cards.get(notes.delivered.childId);
    if (!card || !notes.ending) return false;
    const { stopReason, activationNumber = 1 } = notes.ending;
    return statusAfter(stopReason) === "failed" && card.activationNumber > activationNumber;
  }).length;
}

/** What must happen before the agent can read anything, if something must. */
export function obstacleToReading(state: SessionState): string | undefined {
  const { id, status, pause, asks } = state.session;
  if (isChildSession(state) && hasEnded(status)) return "if it is continued";
  if (pause) return "when its work goes on";
  if (
    status === "waiting" &&
    (isChildSession(state) || asks.some(({ asker }) => asker.id === id))
  ) {
    return "when a person has answered it";
  }
  const runsWorkflow = [...state.workflows.values()].some(
    (one) => one.status === "running" && !one.rows,
  );
  return runsWorkflow ? "when its workflow has ended" : undefined;
}

/** `leftMs` is null where no time passes, as on a frozen link. */
export function describeDeferral(tally: GroupTally, leftMs: number | null): string {
  const others = tally.size - endedIn(tally);
  const whenOver = `when the ${others > 1 ? `other ${formatExactCount(others)} have` : "last one has"} ended`;
  if (leftMs === null) return whenOver;
  return `${whenOver}, or in ${pluralize(Math.max(1, Math.round(leftMs / MINUTE_MS)), "minute")}`;
}
