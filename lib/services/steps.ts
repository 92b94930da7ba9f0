import type { SessionReader } from "@/lib/access/session-reader";
import {
  projectRequestMessage,
  projectRequestPart,
  projectRequest,
} from "@/lib/access/step-projection";
import { renderRow } from "@/lib/agent/context/window";
import {
  pastCallOf,
  rebuildSentMessages,
  pastCalls,
  type PastCall,
} from "@/lib/agent/model/past-requests";
import type { Database } from "@/lib/db/connection";
import type { TimelineEventRow } from "@/lib/db/schema/timeline-events";
import type { MessageRow, SessionRow } from "@/lib/db/schema/trees";
import type { Principal } from "@/lib/domain/principal";
import { LATEST_STEP } from "@/lib/domain/steps";
import type {
  ProfilePart,
  InspectedStep,
  StepChanges,
  StepHeader,
  StepView,
} from "@/lib/domain/steps";
import { renderParts } from "@/lib/domain/stored-parts";
import type { ModelMessage, RequestProfile } from "@/lib/models/model";
import { readSessionTimelineEvents, readProfile } from "@/lib/store/steps";
import type { TreeCache } from "@/lib/store/tree-cache";
import { required } from "@/lib/util/assert";
import { Problem } from "@/lib/util/problem";

const NEARBY_STEPS = 60;

/** A past request. Two messages have the same key if they have the same content. */
interface SentRequest {
  profile: RequestProfile;
  messages: (ModelMessage & Partial<Pick<MessageRow, "id" | "seq">>)[];
  keys: string[];
}

/** What the model saw at each step of a session. */
export class Steps {
  constructor(
    private readonly database: Database,
    private readonly trees: TreeCache,
    private readonly sessionReader: SessionReader,
  ) {}

  read(principal: Principal, id: string, stepId: string): Promise<StepView> {
    return this.sessionReader.withSession(principal, "inspect", id, async (agent) => {
      const timelineEvents = await readSessionTimelineEvents(this.database, agent.session);
      const history = [...(await this.trees.historyOf(agent))];
      const calls = pastCalls(history.slice(agent.session.inheritedSeq), timelineEvents);
      const isLatest = stepId === LATEST_STEP;
      const at = isLatest ? calls.length - 1 : calls.findIndex((call) => call.id === stepId);
      if (at < 0 && !isLatest) throw new Problem(404, "This session has no such step.");

      const first = Math.max(0, Math.min(at - NEARBY_STEPS / 2, calls.length - NEARBY_STEPS));
      const nearby = calls
        .slice(first, first + NEARBY_STEPS)
        .map((call, offset) => headOf(call, first + offset));
      const call = calls[at];
      const step = call && {
        ...headOf(call, at),
        ...attemptsOf(call, timelineEvents),
        ...(await this.contentOf(agent.session, history, call)),
      };
      return { step: step ?? null, nearby, count: calls.length };
    });
  }

  private async contentOf(
    session: SessionRow,
    history: MessageRow[],
    call: PastCall,
  ): Promise<Pick<InspectedStep, "request" | "changes" | "reply">> {
    const sent = required(
      await this.rebuildRequest(session, history, call),
      "a session's own step has a stored profile",
    );
    const replyBefore = history.findLast(
      ({ seq, role, step }) => seq < call.seq && role === "assistant" && step,
    );
    const callBefore = call.kind === "summary" ? undefined : replyBefore && pastCallOf(replyBefore);
    const before = callBefore && (await this.rebuildRequest(session, history, callBefore));
    const known = new Set(before?.keys);

    const messages = sent.messages.map((message, at) => {
      const stored = message.seq === undefined ? undefined : history[message.seq - 1];
      // A message that lists the starts of several rows replaces them, and matches none.
      const row = stored?.id === message.id ? stored : undefined;
      return projectRequestMessage(message, row, {
        isNew: !known.has(required(sent.keys[at], "each message has a key")),
        isShortened: stored !== undefined && (!row || isShortened(message, row)),
        isInherited: stored !== undefined && stored.sessionId !== session.id,
      });
    });
    return {
      request: projectRequest(sent.profile, messages),
      changes: before ? changesFrom(before, sent, callBefore.seq <= session.inheritedSeq) : null,
      reply:
        call.kind === "lost"
          ? []
          : replyIn(required(history[call.seq - 1], "a call that was not lost has a row")),
    };
  }

  private async rebuildRequest(
    session: SessionRow,
    history: MessageRow[],
    call: PastCall,
  ): Promise<SentRequest | undefined> {
    const profile = await readProfile(this.database, session.rootId, call.profile);
    if (!profile) return undefined;
    const messages: SentRequest["messages"] = rebuildSentMessages(history, call);
    // Most messages are their stored row itself, and need not be spelt out.
    const keys = messages.map(({ seq = 0, parts }) =>
      parts === history[seq - 1]?.parts ? String(seq) : JSON.stringify([seq, parts]),
    );
    return { profile: profile as RequestProfile, messages, keys };
  }
}

function headOf({ id, kind, startedAt, endedAt, usage }: PastCall, index: number): StepHeader {
  return { id, number: index + 1, kind, startedAt, endedAt, usage };
}

function attemptsOf(
  call: PastCall,
  timelineEvents: TimelineEventRow[],
): Pick<InspectedStep, "latencyMs" | "errors"> {
  const own = timelineEvents.filter(
    ({ seq, at }) =>
      seq === call.seq && at <= call.endedAt && (call.kind === "lost" || at >= call.startedAt),
  );
  const releasedAt = own.findLast(({ what }) => what.kind === "released")?.at ?? 0;
  const sentAt = call.kind === "lost" ? call.startedAt : Math.max(call.startedAt, releasedAt);
  return {
    latencyMs: Math.max(0, call.endedAt - sentAt),
    errors: own.flatMap(({ what }) => ("error" in what ? (what.error ?? []) : [])),
  };
}

/** Naming a message's author only adds text, so a message that is smaller was shortened. */
function isShortened({ parts }: ModelMessage, stored: MessageRow): boolean {
  const whole = renderRow(stored).parts;
  return parts !== whole && JSON.stringify(parts).length < JSON.stringify(whole).length;
}

/** A summary's row also holds the heading that Skein gave it. */
function replyIn({ parts }: MessageRow): InspectedStep["reply"] {
  return renderParts(parts)
    .filter(({ type }) => type !== "context")
    .map(projectRequestPart);
}

function comparableParts(profile: RequestProfile): Record<ProfilePart, string> {
  const { model, system, tools, effort, temperature, webSearch } = profile;
  const settings = JSON.stringify([effort, temperature, webSearch]);
  return { model, settings, system, tools: JSON.stringify(tools) };
}

function changesFrom(
  before: SentRequest,
  sent: SentRequest,
  isAgainstInherited: boolean,
): StepChanges {
  const old = comparableParts(before.profile);
  const current = comparableParts(sent.profile);
  const firstToDiffer = before.keys.findIndex((key, at) => key !== sent.keys[at]);
  const kept = new Set(sent.keys);
  return {
    isAgainstInherited,
    changed: (Object.keys(old) as ProfilePart[]).filter((part) => old[part] !== current[part]),
    sharedMessages: firstToDiffer < 0 ? before.keys.length : firstToDiffer,
    droppedMessages: before.keys.filter((key) => !kept.has(key)).length,
  };
}
