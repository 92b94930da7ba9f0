import { sleep, type Clock } from "@/lib/domain/clock";
import type { Draft } from "@/lib/domain/events";
import { messageOf } from "@/lib/domain/problem";
import { countOf } from "@/lib/domain/text";
import { ModelError, NO_MODEL, type ModelReply, type Models } from "@/lib/models/model";
import type { Agent } from "@/lib/store/tree";
import { withAuthors } from "./authors";
import type { HashedProfile, Profiles } from "./profiles";

const MAX_ATTEMPTS = 5;
const FIRST_BACKOFF_MS = 500;
const MAX_RETRY_WAIT_MS = 60_000;

export type CallOutcome =
  | { kind: "failed"; message: string }
  | {
      /** An interrupted call's reply is what had been streamed. */
      kind: "replied" | "interrupted";
      reply: ModelReply;
      hashed: HashedProfile;
      startedAt: number;
    };

/** Makes one step's model call: builds the request, keeps the draft current, and retries. */
export class ModelCaller {
  constructor(
    private readonly models: Models,
    private readonly profiles: Profiles,
    private readonly clock: Clock,
    private readonly onProgress: (agent: Agent) => void,
  ) {}

  /** The call counts as in flight, and its draft stays on screen, until `store` is done. */
  async call(
    agent: Agent,
    signal: AbortSignal,
    store: (outcome: CallOutcome) => Promise<void>,
  ): Promise<void> {
    agent.tree.callsInFlight++;
    try {
      await store(await this.withRetries(agent, signal));
    } finally {
      agent.tree.callsInFlight--;
      agent.draft = null;
      this.onProgress(agent);
    }
  }

  private async withRetries(agent: Agent, signal: AbortSignal): Promise<CallOutcome> {
    const model = agent.session.model ?? this.models.defaultModel();
    if (model === null) return { kind: "failed", message: NO_MODEL };
    const hashed = this.profiles.of(agent, model);
    const messages = withAuthors(agent.history!.filter((row) => row.agentVisible));
    const startedAt = this.clock.now();

    for (let attempt = 1; ; attempt++) {
      const draft = this.newDraft(agent, "Thinking");
      try {
        signal.throwIfAborted();
        const reply = await this.models.call(
          { profile: hashed.profile, messages },
          (kind, text) => {
            extend(draft, kind, text);
            this.onProgress(agent);
          },
          signal,
        );
        return { kind: "replied", reply, hashed, startedAt };
      } catch (error) {
        if (signal.aborted) return { kind: "interrupted", reply: soFar(draft), hashed, startedAt };
        const waitMs = waitBefore(attempt + 1, error);
        if (typeof waitMs === "string") return { kind: "failed", message: waitMs };
        const when = `in ${Math.ceil(waitMs / 1000)} s (${attempt + 1} of ${MAX_ATTEMPTS})`;
        this.newDraft(agent, `Trying again ${when}: ${messageOf(error)}`);
        await sleep(this.clock, waitMs, signal);
      }
    }
  }

  private newDraft(agent: Agent, activity: string): Draft {
    agent.draft = { seq: agent.session.lastSeq + 1, text: "", reasoning: "", activity };
    this.onProgress(agent);
    return agent.draft;
  }
}

function extend(draft: Draft, kind: "text" | "reasoning" | "tool-name", text: string): void {
  if (kind === "text") {
    draft.text += text;
    draft.activity = "Writing";
  } else if (kind === "reasoning") {
    draft.reasoning += text;
  } else {
    draft.activity = `Calling ${text}`;
  }
}

function soFar({ text, reasoning }: Draft): ModelReply {
  return { text, reasoning, calls: [], finish: "stop", usage: { inputTokens: 0, outputTokens: 0 } };
}

/** How long to wait before an attempt, or why there will be none. */
function waitBefore(attempt: number, error: unknown): number | string {
  if (!(error instanceof ModelError) || !error.retry) return messageOf(error);
  if (attempt > MAX_ATTEMPTS) return `${error.message} (Tried ${MAX_ATTEMPTS} times.)`;
  const { afterMs = 0 } = error.retry;
  if (afterMs > MAX_RETRY_WAIT_MS) {
    const minutes = countOf(Math.ceil(afterMs / 60_000), "minute");
    return `${error.message} (The endpoint asks for a wait of ${minutes}, which is too long.)`;
  }
  return Math.max(afterMs, FIRST_BACKOFF_MS * 2 ** (attempt - 2));
}
