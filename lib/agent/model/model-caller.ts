import type { Outage } from "@/lib/db/schema/trees";
import type { Activity } from "@/lib/domain/session";
import { TOUR_MODEL } from "@/lib/domain/tour";
import { roundDollars, type CallUsage } from "@/lib/domain/usage";
import { estimateTokens } from "@/lib/models/estimate";
import {
  ModelError,
  NO_MODEL_MESSAGE,
  type ModelMessage,
  type ModelReply,
  type ModelRequest,
  type Models,
  type ModelStreamListener,
} from "@/lib/models/model";
import { OutageError } from "@/lib/models/outage";
import type { Prober } from "@/lib/models/prober";
import { Retrier } from "@/lib/models/retrier";
import type { Agent, StreamedReply } from "@/lib/store/tree";
import type { Clock } from "@/lib/util/clock";
import { errorMessage } from "@/lib/util/problem";
import { chargeUsage, chargeOutsideBudget } from "../budget";
import { contextBudget } from "../context/context-budget";
import { contextWindowOf, type ContextWindow } from "../context/window";
import { holdAgent } from "../holds";
import type { Step } from "../operation";
import { AttemptLog } from "./attempt-log";
import { cacheUseOf } from "./cache-use";
import { failureKindOf, type CallObserver, type ModelAttempt } from "./call-observer";
import { hashProfile, type HashedProfile, type ProfileBuilder } from "./profile-builder";

export interface FailedCall {
  kind: "failed";
  message: string;
  /** Set if the request was too long for this revision of the model, so a shorter one may succeed. */
  overflowedRevision?: string;
}

type ReceivedReply =
  | { kind: "replied"; reply: ModelReply; usage: CallUsage }
  /**
   * By the signal or by an outage. Its reply is what had been streamed, and its usage is null if
   * that is nothing.
   */
  | { kind: "interrupted"; reply: ModelReply; usage: CallUsage | null };

export type CallOutcome =
  | FailedCall
  | (ReceivedReply & { hashed: HashedProfile; startedAt: number });

/** A call with no tools, such as for a title or a summary. */
interface PlainCall {
  system: string;
  messages: readonly ModelMessage[];
}

/** How a call appears in its session's draft while it is under way. */
interface DraftOptions {
  activity: string;
  /** The draft has the reply as it streams, and not just the activity. */
  withText: boolean;
  log: AttemptLog;
}

interface ModelCallerDeps {
  models: Models;
  prober: Prober;
  profiles: ProfileBuilder;
  clock: Clock;
  /** The outage that other agents already wait for, if there is one. */
  outageOf(fingerprint: string): Outage | undefined;
  onProgress(agent: Agent): void;
  onAttempt: CallObserver;
  readImage?: (agent: Agent, file: string) => Promise<Uint8Array>;
}

const NOT_CONNECTED: FailedCall = { kind: "failed", message: NO_MODEL_MESSAGE };

/**
 * Makes model calls: builds the request, keeps the draft current, retries, and sets the price. If
 * the model is down, it holds the agent, whose step is then taken again later.
 */
export class ModelCaller {
  private readonly retrier: Retrier;

  constructor(private readonly deps: ModelCallerDeps) {
    this.retrier = new Retrier(deps.clock, (model) => deps.prober.probe(model));
  }

  /** One step's call. It counts as in flight, and its draft stays, until `store` is done. */
  async call(step: Step, store: (outcome: CallOutcome) => Promise<void>): Promise<void> {
    const { agent } = step;
    const model = this.modelOf(agent);
    if (model === null) return store(NOT_CONNECTED);
    const hashed = this.deps.profiles.build(agent, model);
    const messages = contextWindowOf(agent.history).tagged;
    const log = new AttemptLog(step, this.deps.clock.now(), hashed);
    const { startedAt } = log;
    const request = { profile: hashed.profile, messages, cache: cacheUseOf(agent, messages) };
    await this.inFlight(agent, async () => {
      const outcome = await this.send(step, request, { activity: "Thinking", withText: true, log });
      await store(outcome.kind === "failed" ? outcome : { ...outcome, hashed, startedAt });
    });
  }

  /**
   * A call without tools, shown as `activity`. Only its usage is stored. The caller checks the
   * budget.
   */
  callPlain(step: Step, call: PlainCall, activity: string): Promise<CallOutcome> {
    const draftOptions = {
      activity,
      withText: false,
      log: new AttemptLog(step, this.deps.clock.now()),
    };
    return this.inFlight(step.agent, () => this.sendPlain(step, call, chargeUsage, draftOptions));
  }

  /**
   * A hidden call outside the agent's steps. Its usage is recorded but does not count against the
   * budget. An outage interrupts it, and holds nobody.
   */
  callInBackground(step: Step, call: PlainCall): Promise<CallOutcome> {
    return this.sendPlain(step, call, chargeOutsideBudget);
  }

  /** How many characters of conversation the agent's next request may hold. */
  contextBudget(agent: Agent, window: ContextWindow): number {
    const model = this.modelOf(agent);
    if (model === null) return Infinity;
    const { profile } = this.deps.profiles.build(agent, model);
    return contextBudget(agent, profile, this.deps.models, window);
  }

  modelOf({ session }: Agent): string | null {
    return session.model ?? this.deps.models.defaultModel();
  }

  private async inFlight<Result>(agent: Agent, work: () => Promise<Result>): Promise<Result> {
    agent.tree.callsInFlight++;
    try {
      return await work();
    } finally {
      agent.tree.callsInFlight--;
      agent.draft = null;
      this.deps.onProgress(agent);
    }
  }

  private async sendPlain(
    step: Step,
    { system, messages }: PlainCall,
    pay: typeof chargeUsage,
    draftOptions?: DraftOptions,
  ): Promise<CallOutcome> {
    const model = this.modelOf(step.agent);
    if (model === null) return NOT_CONNECTED;
    const profile = { model, system, tools: [] };
    const startedAt = this.deps.clock.now();
    const outcome = await this.send(step, { profile, messages }, draftOptions);
    if (outcome.kind === "failed") return outcome;
    const { usage } = outcome;
    if (usage) await step.commit((tx) => pay(tx, step.agent, usage));
    return { ...outcome, hashed: hashProfile(profile), startedAt };
  }

  private async send(
    { agent, signal, commit }: Step,
    request: ModelRequest,
    draftOptions: DraftOptions | undefined,
  ): Promise<FailedCall | ReceivedReply> {
    const { activity = "", withText, log } = draftOptions ?? {};
    const { model } = request.profile;
    const revision = this.deps.models.revisionOf(model);
    const readImage = this.deps.readImage?.bind(null, agent);
    let streamed = emptyDraft({ label: "" });
    const begin = (doing: Activity): void => {
      const draft = {
        ...emptyDraft(doing),
        seq: agent.session.lastSeq + 1,
        startedAt: log?.startedAt,
      };
      streamed = withText ? draft : emptyDraft(doing);
      if (!draftOptions) return;
      agent.draft = draft;
      this.deps.onProgress(agent);
    };
    const onWait = (why: Activity): void => {
      log?.recordWaitStart();
      begin(why);
    };
    let hasStreamed = false;
    const listener: ModelStreamListener = (kind, text) => {
      hasStreamed = true;
      appendToDraft(streamed, kind, text);
      if (withText) this.deps.onProgress(agent);
    };
    let fingerprint = "";
    const attempt = (): Promise<ModelReply> => {
      fingerprint = this.deps.models.fingerprintOf(model);
      const known = this.deps.outageOf(fingerprint);
      if (known) throw new OutageError(known);
      log?.recordWaitEnd();
      begin({ label: activity });
      hasStreamed = false;
      const startedAt = this.deps.clock.now();
      const report = (outcome: ModelAttempt["outcome"]): void =>
        this.deps.onAttempt(agent, { profile: request.profile, startedAt, outcome });
      return this.deps.models.call({ ...request, readImage }, listener, signal).then(
        (reply) => {
          report({ reply });
          return reply;
        },
        async (error: unknown) => {
          report({ failure: failureKindOf(error, signal) });
          log?.recordLostAttempt(error, startedAt);
          if (hasStreamed && !signal.aborted) {
            const usage = this.priced(model, cutReply(request, streamed));
            // So that a stop which comes next does not charge for it again.
            streamed = emptyDraft({ label: "" });
            const pay = draftOptions ? chargeUsage : chargeOutsideBudget;
            await commit((tx) => pay(tx, agent, { ...usage, isFailedAttempt: true }));
          }
          throw error;
        },
      );
    };

    try {
      const isUrgent = !agent.parent;
      const owner = draftOptions ? agent : request;
      const reply = await this.retrier.run({ model, owner, isUrgent, signal, attempt, onWait });
      return { kind: "replied", reply, usage: this.priced(model, reply) };
    } catch (error) {
      log?.recordWaitEnd();
      if (error instanceof OutageError) {
        const hold = { ...error.outage, model, fingerprint };
        if (draftOptions) await commit((tx) => holdAgent(tx, agent, { ...hold, since: tx.now }));
      } else if (!signal.aborted) {
        const overflow = error instanceof ModelError && error.overflow;
        return {
          kind: "failed",
          message: errorMessage(error),
          ...(overflow && { overflowedRevision: revision }),
        };
      }
      const reply = cutReply(request, streamed);
      const usage = reply.text || reply.reasoning ? this.priced(model, reply) : null;
      return { kind: "interrupted", reply, usage };
    }
  }

  private priced(model: string, { usage }: ModelReply): CallUsage {
    const { models } = this.deps;
    const { inputTokens, outputTokens, webSearches } = usage;
    const cost = models.costOf(model, usage);
    const uncached = models.costOf(model, { inputTokens, outputTokens, webSearches });
    const cacheSavings = roundDollars((uncached ?? 0) - (cost ?? 0));
    return { ...usage, model, cost, ...(cacheSavings !== 0 && { cacheSavings }) };
  }
}

/** Providers bill a call that is cut off, but never say for how much. */
function cutReply(request: ModelRequest, { text, reasoning }: StreamedReply): ModelReply {
  const said = { text, reasoning, calls: [] };
  const isFree = request.profile.model === TOUR_MODEL;
  const usage = isFree ? { inputTokens: 0, outputTokens: 0 } : estimateTokens(request, said);
  return { ...said, finish: "stop", usage };
}

function emptyDraft(activity: Activity): StreamedReply {
  return { text: "", reasoning: "", activity };
}

function appendToDraft(
  draft: StreamedReply,
  kind: "text" | "reasoning" | "tool-name",
  text: string,
): void {
  if (kind === "text") {
    draft.text += text;
    draft.activity = { label: "Writing" };
  } else if (kind === "reasoning") {
    draft.reasoning += text;
  } else {
    draft.activity = { label: `Calling ${text}` };
  }
}
