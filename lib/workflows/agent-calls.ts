import type { ActivationHandle } from "@/lib/activations/handle";
import type { ActivationManager } from "@/lib/activations/manager";
import { StorageError } from "@/lib/db/connection";
import type { AgentCallOutcome, WorkflowRow } from "@/lib/db/schema/workflows";
import { RESERVED_ID_PREFIX } from "@/lib/domain/message";
import { delegateArguments, parseArguments } from "@/lib/domain/requests";
import type { Clock } from "@/lib/util/clock";
import { parseJson } from "@/lib/util/json";
import { Mailbox } from "@/lib/util/mailbox";
import { isProblem } from "@/lib/util/problem";
import type { FileCalls } from "./file-calls";
import type { AgentCall } from "./sandbox";

type Outcome = Omit<AgentCallOutcome, "key" | "at">;

/** A script's open calls. Each of `agent()` is one activation with caller delivery. */
export class AgentCalls {
  private readonly begun = new Set<string>();
  private readonly arrivals = new Mailbox<AgentCallOutcome | { fault: unknown }>();
  private readonly creation = new AbortController();

  constructor(
    private readonly manager: ActivationManager,
    private readonly clock: Clock,
    private readonly workflow: WorkflowRow,
    private readonly files: FileCalls,
  ) {}

  /** Skips calls that are already under way, since a replay makes them again. */
  begin(calls: AgentCall[]): void {
    for (const call of calls.filter(({ key }) => !this.begun.has(key))) {
      this.begun.add(call.key);
      (call.isForFile
        ? this.files.outcomeOf(call, this.creation.signal)
        : this.outcomeOf(call)
      ).then(
        (outcome) => this.arrivals.put({ ...outcome, key: call.key, at: this.clock.now() }),
        (fault: unknown) => this.arrivals.put({ fault }),
      );
    }
  }

  /** All that have ended since it was last asked, so that they are stored together. */
  async nextEndings(): Promise<AgentCallOutcome[]> {
    return (await this.arrivals.take()).map((arrival) => {
      if ("fault" in arrival) throw arrival.fault;
      return arrival;
    });
  }

  /** No child is created and no file written after this. Those that exist go on. */
  stopCreating(): void {
    this.creation.abort();
  }

  private async outcomeOf({ key, request }: AgentCall): Promise<Outcome> {
    const { sessionId: parentId, callId } = this.workflow;
    let handle: ActivationHandle;
    try {
      handle = await this.manager.startActivation({
        ...parseArguments(delegateArguments, parseJson(request) ?? null),
        parentId,
        callId,
        delivery: "caller",
        key: `${RESERVED_ID_PREFIX}${callId}:${key}`,
        signal: this.creation.signal,
      });
    } catch (error) {
      if (!isProblem(error) || error instanceof StorageError) throw error;
      const refusal = { stopReason: "error", error: error.message } as const;
      return { childId: null, ...refusal, result: null, rejectedResults: 0 };
    }
    const { stopReason, error, result, rejectedResults } = await handle.result;
    return { childId: handle.childId, stopReason, error, result, rejectedResults };
  }
}
