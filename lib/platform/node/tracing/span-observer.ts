import {
  ROOT_CONTEXT,
  SpanKind,
  SpanStatusCode,
  trace,
  type Attributes,
  type Span,
  type SpanOptions,
  type Tracer,
} from "@opentelemetry/api";
import { INTERRUPTED, type ModelAttempt } from "@/lib/agent/model/call-observer";
import type { MessageRow } from "@/lib/db/schema/trees";
import { statusAfter, type StopReason } from "@/lib/domain/session";
import type { ModelReply } from "@/lib/models/model";
import type { Observer, ObservedRun } from "@/lib/observability/observer";
import type { Agent } from "@/lib/store/tree";

const PROVIDER_NAMES: Record<string, string> = { google: "gcp.gemini" };
const FINISH_REASONS = { stop: "stop", "max-tokens": "length", refusal: "content_filter" };

/** Spans by OpenTelemetry's GenAI conventions. Titles and labels are content, and stay out. */
export class SpanObserver implements Observer {
  /** A background child outlives the turn that started it, so an ended span is kept too. */
  private readonly latest = new WeakMap<Agent, Span>();
  private readonly open = new Map<Agent, Span>();
  private readonly offeredTools = new Set<string>();

  constructor(private readonly tracer: Tracer) {}

  onStart({ agent, activationId, startedAt }: ObservedRun): void {
    this.open.set(agent, this.invoke(agent, startedAt, activationId));
  }

  onEnd({ agent }: ObservedRun, { stopReason, at }: { stopReason: StopReason; at: number }): void {
    const span = this.open.get(agent)?.setAttribute("skein.stop_reason", stopReason);
    this.open.delete(agent);
    const hasFailed = statusAfter(stopReason) === "failed";
    if (span) end(span, at, hasFailed ? stopReason : undefined);
  }

  onModelAttempt(agent: Agent, { profile, startedAt, outcome }: ModelAttempt): void {
    for (const { name } of profile.tools) this.offeredTools.add(name);
    const [provider, model] = profile.model.split(/\/(.*)/) as [string, string];
    const attributes = {
      "gen_ai.provider.name": PROVIDER_NAMES[provider] ?? provider,
      "gen_ai.request.model": model,
      "gen_ai.request.temperature": profile.temperature,
      ...("reply" in outcome && replyAttributes(outcome.reply)),
    };
    const options = { kind: SpanKind.CLIENT, startTime: startedAt, attributes };
    const span = this.start(agent, agent, "chat", model, options);
    const failure = "failure" in outcome ? outcome.failure : undefined;
    end(span, Date.now(), failure === INTERRUPTED ? undefined : failure);
  }

  onMessage(agent: Agent, { parts, notes, seq, createdAt }: MessageRow): void {
    const reporter = notes.delivered && agent.tree.agents.get(notes.delivered.childId);
    const report = reporter && this.latest.get(reporter);
    if (report) this.open.get(agent)?.addLink({ context: report.spanContext() });

    const result = parts.find((part) => part.type === "tool-result");
    if (!result) return;
    // A name that no tool has is the model's own text.
    const name = this.offeredTools.has(result.name) ? result.name : "unknown";
    const call = agent.cachedHistory?.findLast((row) => row.seq < seq && row.role === "assistant");
    const attributes = { "gen_ai.tool.name": name, "gen_ai.tool.call.id": result.callId };
    const options = { startTime: call?.createdAt ?? createdAt, attributes };
    const span = this.start(agent, agent, "execute_tool", name, options);
    end(span, createdAt, result.isError ? "tool_error" : undefined);
  }

  /** For a shutdown. The work goes on at the next start, in a new trace. */
  endAll(): void {
    for (const span of this.open.values())
      span.setAttribute("skein.stop_reason", INTERRUPTED).end();
    this.open.clear();
  }

  private invoke(agent: Agent, startTime: number, activationId?: string): Span {
    const name = agent.entry?.provider ?? "chat";
    const attributes = {
      "gen_ai.provider.name": "skein",
      "gen_ai.agent.id": agent.id,
      "gen_ai.agent.name": name,
      "skein.activation.id": activationId,
    };
    const span = this.start(agent, agent.parent, "invoke_agent", name, { startTime, attributes });
    this.latest.set(agent, span);
    return span;
  }

  private start(
    agent: Agent,
    under: Agent | undefined,
    operation: string,
    target: string,
    options: SpanOptions & { startTime: number },
  ): Span {
    const attributes = {
      "gen_ai.operation.name": operation,
      "gen_ai.conversation.id": agent.id,
      "skein.chat.id": agent.tree.root.id,
      ...options.attributes,
    };
    const parent =
      under && (this.latest.get(under) ?? this.placeholderSpan(under, options.startTime));
    const context = parent ? trace.setSpan(ROOT_CONTEXT, parent) : ROOT_CONTEXT;
    return this.tracer.startSpan(`${operation} ${target}`, { ...options, attributes }, context);
  }

  /** For an idle agent that has had no span since the server started. */
  private placeholderSpan(agent: Agent, at: number): Span {
    const span = this.invoke(agent, at);
    span.end(at);
    return span;
  }
}

function end(span: Span, at: number, errorType: string | undefined): void {
  if (errorType)
    span.setAttribute("error.type", errorType).setStatus({ code: SpanStatusCode.ERROR });
  span.end(at);
}

function replyAttributes({ usage, finish, calls }: ModelReply): Attributes {
  return {
    "gen_ai.response.finish_reasons": [calls.length > 0 ? "tool_call" : FINISH_REASONS[finish]],
    "gen_ai.usage.input_tokens": usage.inputTokens,
    "gen_ai.usage.output_tokens": usage.outputTokens,
    "gen_ai.usage.cache_read.input_tokens": usage.cachedTokens,
    "gen_ai.usage.cache_creation.input_tokens": usage.cacheWriteTokens,
    "gen_ai.usage.reasoning.output_tokens": usage.reasoningTokens,
  };
}
