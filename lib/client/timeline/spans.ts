import type { Hold } from "@/lib/domain/session";
import { lostStepId } from "@/lib/domain/steps";
import type {
  Lane,
  TimedEvent,
  TimedActivation,
  TimedToolResult,
  TimedStep,
} from "@/lib/domain/timeline";

export type SpanKind =
  | "queued"
  | "paused"
  | "model"
  | "summary"
  | "failed"
  | "stopped"
  | "held"
  | "outage"
  | "tools"
  | "person"
  /** Notices have arrived, and wait for the rest of their group. */
  | "deferred"
  /** The agent is working, but no stored step says what it is doing. */
  | "working"
  /** Between the last thing stored and the start after a crash. */
  | "unknown";

export interface ToolUse {
  name: string;
  /** Null while it has no answer. */
  answer: TimedToolResult | null;
}

export interface TimelineSpan {
  kind: SpanKind;
  from: number;
  /** Null while it goes on. */
  to: number | null;
  step?: TimedStep;
  /** The step whose request can be opened. */
  stepId?: string;
  tools?: ToolUse[];
  error?: string;
  /** Only for an outage that goes on. */
  nextTryAt?: number;
}

type LaneEvent =
  | TimedEvent
  | (TimedStep & { kind: "step" })
  | (TimedToolResult & { kind: "answer" })
  | { kind: "created" | "started" | "settled"; at: number; seq: 0 };

/**
 * A lane's time as spans that follow each other and never overlap, so that they add up. Time that
 * none covers is idle: the agent waits for its children, or for the next message.
 */
export function spansOf(lane: Lane): TimelineSpan[] {
  const builder = new SpanBuilder(lane.isOpaque);
  for (const event of eventsOf(lane)) builder.pass(event);
  return builder.finish(lane.callingSince, lane.hold);
}

/** Events of one millisecond keep the order in which they were stored. */
function eventsOf({ runs, steps, answers, moments }: Lane): LaneEvent[] {
  const events: LaneEvent[] = [
    ...runs.flatMap((run) => eventsOfRun(run, steps)),
    ...moments,
    ...steps.map((step) => ({ ...step, kind: "step" as const })),
    ...answers.map((answer) => ({ ...answer, kind: "answer" as const })),
  ];
  return events.toSorted((a, b) => a.at - b.at || a.seq - b.seq);
}

function eventsOfRun(
  { createdAt, startedAt, settledAt }: TimedActivation,
  steps: TimedStep[],
): LaneEvent[] {
  // Runs from before `startedAt` was stored began with their first step.
  const isOwn = ({ at }: TimedStep): boolean => at >= createdAt && at <= (settledAt ?? at);
  const started = startedAt ?? steps.find(isOwn)?.startedAt ?? null;
  const times = [
    ["created", createdAt],
    ["started", started],
    ["settled", settledAt],
  ] as const;
  return times.flatMap(([kind, at]) => (at === null ? [] : { kind, at, seq: 0 }));
}

/** Walks a lane's events, and labels the time between them with what was then under way. */
class SpanBuilder {
  private readonly spans: TimelineSpan[] = [];
  private reached = 0;
  private isWorking = false;
  private isDeferring = false;
  private wait: "queued" | "paused" | "held" | "outage" | null = null;
  private outageCause: string | undefined;
  private readonly asks = new Set<string>();
  private readonly unanswered = new Map<string, ToolUse>();
  /** The calls of the latest reply. */
  private tools: ToolUse[] = [];

  constructor(private readonly isOpaque: boolean) {}

  pass(event: LaneEvent): void {
    switch (event.kind) {
      case "step":
        return this.passStep(event);
      case "call-failed":
      case "call-stopped":
        return this.cover(event.from, event.at, {
          kind: event.kind === "call-failed" ? "failed" : "stopped",
          stepId: event.hasRequest ? lostStepId(event.seq) : undefined,
          error: event.error ?? undefined,
        });
      case "crash":
        return this.cover(event.from, event.at, { kind: "unknown" });
      default:
        this.advance(event.at);
        this.change(event);
    }
  }

  finish(callingSince: number | null, hold: Hold | undefined): TimelineSpan[] {
    if (callingSince === null || this.wait) this.advance(null);
    else this.cover(callingSince, null, { kind: "model" });
    const last = this.spans.at(-1);
    if (hold && last?.kind === "outage") {
      last.error = hold.cause ?? undefined;
      last.nextTryAt = hold.nextTryAt;
    }
    return this.spans;
  }

  private passStep(step: TimedStep): void {
    // The end of a wait may have been lost with a batch, or with the server.
    if (this.wait === "held") this.wait = null;
    const kind = step.isSummary ? "summary" : "model";
    if (step.startedAt === null) this.advance(step.at);
    else this.cover(step.startedAt, step.at, { kind, step, stepId: String(step.seq) });
    this.unanswered.clear();
    for (const { id, name } of step.calls) this.unanswered.set(id, { name, answer: null });
    this.tools = [...this.unanswered.values()];
  }

  private change(event: LaneEvent): void {
    switch (event.kind) {
      case "answer": {
        const use = this.unanswered.get(event.callId);
        if (use) use.answer = event;
        return void this.unanswered.delete(event.callId);
      }
      case "asked":
        return void this.asks.add(event.callId);
      case "answered":
        return void this.asks.delete(event.callId);
      case "queued":
      case "paused":
      case "held":
        this.wait = event.kind;
        return;
      case "outage":
        this.wait = event.kind;
        this.outageCause = event.cause ?? undefined;
        return;
      case "created":
        this.wait = "queued";
        return;
      case "started":
      case "settled":
        this.isWorking = event.kind === "started";
        if (event.kind === "settled") this.unanswered.clear();
        this.wait = null;
        return;
      case "released":
        if (this.wait === "held") this.wait = null;
        return;
      case "deferred":
      case "deferral-ended":
        this.isDeferring = event.kind === "deferred";
        return;
      case "resumed":
        this.wait = null;
        return;
      default:
      // A shutdown changes nothing by itself: the queue follows it.
    }
  }

  /** Adds a span whose kind and bounds come from a stored record. */
  private cover(from: number, to: number | null, span: Omit<TimelineSpan, "from" | "to">): void {
    this.advance(Math.min(from, to ?? from));
    this.spans.push({ ...span, from: this.reached, to: to && Math.max(to, this.reached) });
    this.reached = Math.max(this.reached, to ?? 0);
  }

  private advance(to: number | null): void {
    const from = this.reached;
    if (to !== null && to <= from) return;
    this.reached = to ?? from;
    const kind = this.underWay();
    if (!kind) return;
    const tools = kind === "tools" || kind === "person" ? this.tools : undefined;
    const last = this.spans.at(-1);
    if (last?.kind === kind && last.to === from && last.tools === tools) last.to = to;
    else if (kind === "outage") this.spans.push({ kind, from, to, error: this.outageCause });
    else this.spans.push({ kind, from, to, tools });
  }

  private underWay(): SpanKind | undefined {
    if (this.wait) return this.wait;
    // `final_output` runs only after its siblings, so by itself it is no sign of work beside an ask.
    const runsBesideAsks = (): boolean =>
      [...this.unanswered].some(([id, { name }]) => !this.asks.has(id) && name !== "final_output");
    if (this.asks.size > 0 && !runsBesideAsks()) return "person";
    if (this.unanswered.size > 0) return "tools";
    if (this.isDeferring) return "deferred";
    return this.isOpaque && this.isWorking ? "working" : undefined;
  }
}
