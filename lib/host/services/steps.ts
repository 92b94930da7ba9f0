import type { Reading } from "@/lib/access/reading";
import { seenMessage, seenPart, seenRequest } from "@/lib/access/step-projection";
import { callBehind, messagesSent, pastCalls, type PastCall } from "@/lib/agent/past-requests";
import type { Principal } from "@/lib/domain/principal";
import { Problem } from "@/lib/domain/problem";
import { LATEST_STEP } from "@/lib/domain/steps";
import type { ProfilePart, SeenStep, StepChanges, StepHead, StepView } from "@/lib/domain/steps";
import type { ModelMessage, Profile } from "@/lib/models/model";
import type { Database } from "@/lib/store/connection";
import type { Forest } from "@/lib/store/forest";
import type { MomentRow } from "@/lib/store/schema/moments";
import type { MessageRow, SessionRow } from "@/lib/store/schema/trees";
import { readMomentsOf, readProfile } from "@/lib/store/steps";

const NEARBY_STEPS = 60;

/** A past request. Two messages have the same key if they have the same content. */
interface Sent {
  profile: Profile;
  messages: (ModelMessage & Partial<Pick<MessageRow, "id" | "seq">>)[];
  keys: string[];
}

/** What the model saw at each step of a session. */
export class Steps {
  constructor(
    private readonly database: Database,
    private readonly forest: Forest,
    private readonly reading: Reading,
  ) {}

  read(principal: Principal, id: string, stepId: string): Promise<StepView> {
    return this.reading.use(principal, "inspect", id, async (agent) => {
      const moments = await readMomentsOf(this.database, agent.session);
      const history = [...(await this.forest.historyOf(agent))];
      const calls = pastCalls(history.slice(agent.session.inheritedSeq), moments);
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
        ...attemptsOf(call, moments),
        ...(await this.contentOf(agent.session, history, call)),
      };
      return { step: step ?? null, nearby, count: calls.length };
    });
  }

  private async contentOf(
    session: SessionRow,
    history: MessageRow[],
    call: PastCall,
  ): Promise<Pick<SeenStep, "request" | "changes" | "reply">> {
    const sent = (await this.sentIn(session, history, call))!;
    const replyBefore = history.findLast(
      ({ seq, role, step }) => seq < call.seq && role === "assistant" && step,
    );
    const callBefore = call.kind === "summary" ? undefined : replyBefore && callBehind(replyBefore);
    const before = callBefore && (await this.sentIn(session, history, callBefore));
    const known = new Set(before?.keys);

    const messages = sent.messages.map((message, at) => {
      const stored = message.seq === undefined ? undefined : history[message.seq - 1];
      // A message that lists the starts of several rows replaces them, and matches none.
      const row = stored?.id === message.id ? stored : undefined;
      return seenMessage(message, row, {
        isNew: !known.has(sent.keys[at]!),
        isShortened: stored !== undefined && (!row || isShortened(message, row)),
        isInherited: stored !== undefined && stored.sessionId !== session.id,
      });
    });
    return {
      request: seenRequest(sent.profile, messages),
      changes: before ? changesFrom(before, sent, callBefore.seq <= session.inheritedSeq) : null,
      reply: call.kind === "lost" ? [] : replyIn(history[call.seq - 1]!),
    };
  }

  private async sentIn(
    session: SessionRow,
    history: MessageRow[],
    call: PastCall,
  ): Promise<Sent | undefined> {
    const profile = await readProfile(this.database, session.rootId, call.profile);
    if (!profile) return undefined;
    const messages: Sent["messages"] = messagesSent(history, call);
    // Most messages are their stored row itself, and need not be spelt out.
    const keys = messages.map(({ seq = 0, parts }) =>
      parts === history[seq - 1]?.parts ? String(seq) : JSON.stringify([seq, parts]),
    );
    return { profile: profile as Profile, messages, keys };
  }
}

function headOf({ id, kind, startedAt, endedAt, usage }: PastCall, index: number): StepHead {
  return { id, number: index + 1, kind, startedAt, endedAt, usage };
}

function attemptsOf(call: PastCall, moments: MomentRow[]): Pick<SeenStep, "latencyMs" | "errors"> {
  const own = moments.filter(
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
  return (
    parts !== stored.parts && JSON.stringify(parts).length < JSON.stringify(stored.parts).length
  );
}

/** A summary's row also holds the heading that Skein gave it. */
function replyIn({ parts }: MessageRow): SeenStep["reply"] {
  return parts.filter(({ type }) => type !== "context").map(seenPart);
}

function changesFrom(before: Sent, sent: Sent, isAgainstInherited: boolean): StepChanges {
  const [old, current] = [before, sent].map(({ profile }): Record<ProfilePart, string> => {
    const { model, system, tools, effort, temperature, webSearch } = profile;
    const settings = JSON.stringify([effort, temperature, webSearch]);
    return { model, settings, system, tools: JSON.stringify(tools) };
  });
  const firstToDiffer = before.keys.findIndex((key, at) => key !== sent.keys[at]);
  const kept = new Set(sent.keys);
  return {
    isAgainstInherited,
    changed: (Object.keys(old!) as ProfilePart[]).filter((part) => old![part] !== current![part]),
    sharedMessages: firstToDiffer < 0 ? before.keys.length : firstToDiffer,
    droppedMessages: before.keys.filter((key) => !kept.has(key)).length,
  };
}
