import type { Clock } from "@/lib/util/clock";
import { errorMessage } from "@/lib/util/problem";
import { ModelError, type Models } from "./model";
import { PROBE_DEADLINE_MS, probeRequest } from "./probe";

/** A model may be slow and not down, so each further try gives it longer, up to this. */
const MAX_DEADLINE_MS = 5 * 60_000;
/** An endpoint that objects to the probe's contents is up. */
const OBJECTIONS = new Set([400, 422]);

/** Finds out, with one tiny completion, whether a model is down. */
export class Prober {
  private readonly inFlight = new Map<
    string,
    { controller: AbortController; failure: Promise<ModelError | undefined> }
  >();

  constructor(
    private readonly models: Models,
    private readonly clock: Clock,
  ) {}

  /** Resolves to the failure, or to nothing if the model answers. Callers at one time share it. */
  probe(model: string, earlierProbes = 0): Promise<ModelError | undefined> {
    const fingerprint = this.models.fingerprintOf(model);
    const earlier = this.inFlight.get(fingerprint);
    if (earlier) return earlier.failure;
    const controller = new AbortController();
    const deadlineMs = Math.min(PROBE_DEADLINE_MS * (earlierProbes + 1), MAX_DEADLINE_MS);
    const cancelDeadline = this.clock.after(deadlineMs, () => {
      const late = `The model ${model} did not answer within ${deadlineMs / 1000} seconds.`;
      controller.abort(new ModelError(late));
    });
    const failure = this.send(model, controller.signal).finally(() => {
      cancelDeadline();
      this.inFlight.delete(fingerprint);
    });
    this.inFlight.set(fingerprint, { controller, failure });
    return failure;
  }

  close(): void {
    for (const { controller } of this.inFlight.values()) controller.abort();
  }

  private async send(model: string, signal: AbortSignal): Promise<ModelError | undefined> {
    try {
      await this.models.call(probeRequest(model), () => {}, signal);
      return undefined;
    } catch (error) {
      if (!(error instanceof ModelError)) return new ModelError(errorMessage(error));
      const isUp = !error.needsPerson && OBJECTIONS.has(error.refusal?.status ?? 0);
      return isUp ? undefined : error;
    }
  }
}
