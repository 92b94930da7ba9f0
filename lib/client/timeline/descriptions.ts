import { pluralize } from "@/lib/util/text";
import { timeOfDayFormat } from "../inspector/time-of-day";
import { formatCount, formatDollars, formatElapsed } from "../text/format";
import type { TimelineSpan, SpanKind, ToolUse } from "./spans";
import {
  isMarker,
  durationOf,
  durationsByKind,
  type TrackItem,
  type TrackMarker,
  type Track,
} from "./tracks";

const NAMED_TOOLS = 4;

export const SPAN_NAMES: Record<SpanKind, string> = {
  model: "Model call",
  tools: "Tools",
  working: "At work",
  summary: "Summary",
  queued: "Queued",
  person: "Waiting for a person",
  deferred: "Waiting for a group",
  paused: "Paused",
  held: "Waiting to call",
  outage: "Model down",
  failed: "Failed call",
  stopped: "Stopped call",
  unknown: "Lost to a crash",
};

const NOTES: Partial<Record<TrackItem["kind"], string>> = {
  held: "For its next attempt, or for the model's rate limit.",
  deferred: "Results have arrived, and it will read them with the rest of their group.",
  outage: "It waits, with no slot, until the model answers.",
  unknown: "From the last thing stored until the server was back.",
  crash: "It was running when the server crashed.",
  shutdown: "It was running, and spent no attempt.",
};

/** What the tooltip, the foot of the tab and a screen reader say of something. */
export interface TimelineDescription {
  title: string;
  facts: string[];
  note?: string;
}

export function toAriaLabel({ title, facts, note }: TimelineDescription): string {
  return [title, ...facts, note].filter(Boolean).join(", ");
}

export function describeTrack(label: string, track: Track, now: number): TimelineDescription {
  const totals = [...durationsByKind([track], now)]
    .filter(([, ms]) => ms > 0)
    .toSorted((a, b) => b[1] - a[1]);
  return {
    title: label,
    facts: totals.map(([kind, ms]) => `${SPAN_NAMES[kind]} ${formatElapsed(ms)}`),
  };
}

/** `parent` is the track that may have read the item's notice. */
export function describeItem(
  item: TrackItem,
  parent: Track | undefined,
  now: number,
): TimelineDescription {
  const at = `at ${timeOfDayFormat.format(item.from)}`;
  if (isMarker(item)) return { title: titleOf(item), facts: [at], note: noteOn(item, parent) };
  const ms = durationOf(item, now);
  const soFar = ms > 0 ? `${formatElapsed(ms)} so far` : "under way";
  const length = item.to === null ? soFar : formatElapsed(ms);
  return {
    title: SPAN_NAMES[item.kind],
    facts: [length, at, ...nextTryFacts(item), ...stepFacts(item)],
    note: item.error ?? NOTES[item.kind] ?? (item.tools && summarizeToolUses(item.tools)),
  };
}

function titleOf(marker: TrackMarker): string {
  if (marker.kind === "again") {
    const { openedBy, number } = marker.run;
    if (openedBy === "adoption") return `A trial's result was adopted: run ${number}`;
    if (openedBy === "climb") return `Reopened for retried children: run ${number}`;
    return `${marker.isRetry ? "Retried" : "Continued"}: run ${number}`;
  }
  if (marker.kind === "replayed") return "Workflow replayed for retried children";
  if (marker.kind !== "ending")
    return marker.kind === "crash" ? "Restart after a crash" : "Shutdown";
  const { stopReason } = marker.run;
  if (stopReason === "completed") return "Completed";
  if (stopReason === "cancelled") return "Cancelled";
  return stopReason === "error" ? "Failed" : `Failed (${stopReason})`;
}

function noteOn(marker: TrackMarker, parent: Track | undefined): string | undefined {
  if (marker.kind !== "ending" || !parent) return NOTES[marker.kind];
  const reader = parent.noticeReaders.get(marker.run.id);
  if (reader)
    return `Its parent read this ${formatElapsed(Math.max(0, reader.from - marker.from))} later.`;
  return marker.run.delivery === "caller"
    ? "Returned to its caller, with no notice."
    : "No stored step of its parent has read this yet.";
}

function nextTryFacts({ nextTryAt }: TimelineSpan): string[] {
  return nextTryAt === undefined ? [] : [`next try at ${timeOfDayFormat.format(nextTryAt)}`];
}

function stepFacts({ step }: TimelineSpan): string[] {
  if (!step) return [];
  const { inputTokens, outputTokens, cost, read } = step;
  return [
    `${formatCount(inputTokens)} tokens in, ${formatCount(outputTokens)} out`,
    ...(cost === null ? [] : [formatDollars(cost)]),
    ...(read.length > 0 ? [`read ${pluralize(read.length, "notice")}`] : []),
  ];
}

/** Such as "read_file ×3 (1 failed), shell". */
export function summarizeToolUses(tools: ToolUse[]): string {
  const byName = new Map<string, { count: number; failed: number }>();
  for (const { name, answer } of tools) {
    const { count = 0, failed = 0 } = byName.get(name) ?? {};
    byName.set(name, { count: count + 1, failed: failed + (answer?.isError ? 1 : 0) });
  }
  const named = [...byName].slice(0, NAMED_TOOLS).map(([name, { count, failed }]) => {
    if (count === 1) return failed > 0 ? `${name} (failed)` : name;
    return `${name} ×${count}${failed > 0 ? ` (${failed} failed)` : ""}`;
  });
  const more = byName.size - named.length;
  return named.join(", ") + (more > 0 ? ` and ${more} more` : "");
}
