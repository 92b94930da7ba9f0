import type { MessageRow } from "@/lib/db/schema/trees";
import { covers } from "@/lib/domain/cuts";
import { isNotice, type Pass, type Truncation } from "@/lib/domain/message";
import { PASS_NOTE_CHARS, passOf } from "./passes";
import { bySeq } from "./reading-order";
import { capFor, charsInRows, FRAME_CHARS } from "./shortening";
import type { ContextWindow } from "./window";

// These are fractions of the context budget.
/** The most for the summary, and again for a child's task. */
export const LEAD_SHARE = 0.15;
/** What one pass holds, and what is left of input that must be shortened. */
const UNANSWERED_SHARE = 0.6;
const RECENT_SHARE = 0.15;
/** What is left to plan with, however many rows of facts there are. A summary drops the old ones. */
const MIN_ROOM_SHARE = 0.5;
/** The most that one request for a summary is given to read, besides the summary so far. */
export const SUMMARY_INPUT_SHARE = 0.8;

export type CompactionPlan =
  | { kind: "arrange"; cuts: Truncation[]; pass?: Pass }
  | { kind: "summarise"; keepFrom: number };

/**
 * One step towards a window that fits, or nothing if it fits or cannot be helped. What the model
 * has answered is summarised, oldest first. What it has not is sent in passes, and is shortened
 * only if it cannot fit in one.
 */
export function planCompaction(window: ContextWindow, budget: number): CompactionPlan | undefined {
  const { lead, order, compaction } = window;
  if (window.chars <= budget && order.waiting.length + compaction.cuts.length === 0)
    return undefined;
  const room = Math.max(budget - window.factChars, budget * MIN_ROOM_SHARE);

  const { at, steps, input } = order.unanswered();
  const firstUnanswered = order.kept[at]?.seq ?? window.rowsRead + 1;
  const answered = window.rowsSentBefore(firstUnanswered);
  const unanswered = [...steps.flat(), ...input];
  const isInPasses = order.waiting.length > 0 || order.pass !== undefined;
  const arrange = (taken: MessageRow[], cuts: Truncation[]): CompactionPlan | undefined => {
    const pass = isInPasses || taken.length < input.length ? passOf(taken, input) : undefined;
    const isSame = JSON.stringify([cuts, pass]) === JSON.stringify([compaction.cuts, order.pass]);
    return isSame ? undefined : { kind: "arrange", cuts, pass };
  };

  // There may be more room than when something was shortened.
  const allFit = (before: MessageRow[], chars: number): boolean =>
    countFitting([...before, ...unanswered], chars - (isInPasses ? PASS_NOTE_CHARS : 0)) ===
    before.length + unanswered.length;
  if (allFit(window.wholeRowsBefore(firstUnanswered), room)) return arrange(input, []);

  const isOnUnanswered = (cut: Truncation): boolean =>
    unanswered.some(({ seq }) => seq === cut.from);
  const earlierCuts = compaction.cuts.filter((cut) => !isOnUnanswered(cut));
  const takesAll = allFit([...lead, ...answered], room) || allFit(lead, room * (1 - LEAD_SHARE));
  const taken = takesAll ? input : nextPass(window, steps.flat(), input, room);
  const free = room - (isInPasses || taken.length < input.length ? PASS_NOTE_CHARS : 0);
  const load = [...steps, ...taken.map((row) => [row])];
  const loadChars = charsInRows(load.flat());
  const leadChars = charsInRows(lead);
  if (leadChars + charsInRows(answered) + loadChars <= free) return arrange(taken, earlierCuts);

  const isTight = answered.length === 0 || leadChars + loadChars > free - room * LEAD_SHARE;
  const leadCuts = isTight ? cutsToLead(lead, earlierCuts, room * LEAD_SHARE) : [];
  // Until all that was answered is summarised, it is not known how much room the summary takes.
  const cannotFit = loadChars > free - (answered.length + leadCuts.length === 0 ? leadChars : 0);
  const loadRoom = cannotFit
    ? Math.min(room * UNANSWERED_SHARE, Math.max(free - leadChars, room * LEAD_SHARE * 2))
    : loadChars;
  const spare = free - leadChars - loadRoom;
  if (leadCuts.length > 0 || answered.length === 0 || charsInRows(answered) <= spare) {
    const stay = earlierCuts.filter((cut) => !leadCuts.some(({ from }) => covers(cut, from)));
    return arrange(taken, [...stay, ...leadCuts, ...cutsToLoad(load, loadRoom)]);
  }

  const answeredChars = charsInRows(answered);
  const recentChars = Math.min(spare - room * LEAD_SHARE, room * RECENT_SHARE, answeredChars / 4);
  const count = countOldestSteps(
    answered,
    Math.min(room * SUMMARY_INPUT_SHARE, answeredChars - recentChars),
  );
  return { kind: "summarise", keepFrom: answered[count]?.seq ?? firstUnanswered };
}

/** Messages go before notices, so that people can steer an agent that has much to read. */
function nextPass(
  { lead, order }: ContextWindow,
  steps: MessageRow[],
  input: MessageRow[],
  room: number,
): MessageRow[] {
  const noticeRank = ({ notes }: MessageRow): number => Number(isNotice(notes));
  const queue = input.toSorted((a, b) => noticeRank(a) - noticeRank(b) || bySeq(a, b));
  const space = room * (1 - LEAD_SHARE) - charsInRows(lead) - PASS_NOTE_CHARS;
  const count = countFitting(queue, Math.min(space, room * UNANSWERED_SHARE) - charsInRows(steps));
  if (count > 0) return queue.slice(0, count);

  // What would fit without these tools' answers waits for the reply to them, but only once.
  const first = queue.slice(0, 1);
  const fitsOnlyAlone = charsInRows(first) <= room && charsInRows([...steps, ...first]) > space;
  // A call that Skein made for a person cannot go without the message that asked for it.
  const canGoAlone = steps.length > 0 && !steps.some(({ notes }) => notes.synthetic);
  return canGoAlone && fitsOnlyAlone && order.answeredPass?.seqs.length !== 0 ? [] : first;
}

/** How many rows from the start fit. It measures no more, since a backlog can be very long. */
function countFitting(rows: MessageRow[], chars: number): number {
  const count = rows.findIndex((row) => (chars -= charsInRows([row])) < 0);
  return count < 0 ? rows.length : count;
}

/** The rows of whole steps from the start: as many as fit, and at least one. */
function countOldestSteps(rows: MessageRow[], chars: number): number {
  let taken = 0;
  let size = 0;
  for (const [at, row] of rows.entries()) {
    size += charsInRows([row]);
    if (rows[at + 1]?.role === "tool") continue;
    if (taken > 0 && size > chars) break;
    taken = at + 1;
  }
  return taken;
}

function cutsToLead(lead: MessageRow[], earlier: Truncation[], share: number): Truncation[] {
  const chars = Math.floor(share);
  return lead
    .filter((row) => charsInRows([row]) - FRAME_CHARS > chars)
    .filter(({ seq }) => !earlier.some((cut) => covers(cut, seq) && cut.chars <= chars))
    .map(({ seq }) => ({ from: seq, through: seq, chars }));
}

/** The longest are cut first. Each item of the load is a run of consecutive rows. */
function cutsToLoad(load: MessageRow[][], room: number): Truncation[] {
  const chars = capFor(load.map(charsInRows), Math.floor(room));
  return load.flatMap((rows) => {
    const [first, last] = [rows[0], rows.at(-1)];
    if (!first || !last || charsInRows(rows) <= chars) return [];
    return { from: first.seq, through: last.seq, chars };
  });
}
