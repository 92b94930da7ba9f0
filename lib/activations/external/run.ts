import { setAsks } from "@/lib/agent/asks";
import { chargeUsage } from "@/lib/agent/budget";
import { endWithoutResult } from "@/lib/agent/endings";
import type { Step } from "@/lib/agent/operation";
import type { ReplyReviewer } from "@/lib/agent/reply-review";
import type { SessionResource } from "@/lib/agent/tool-calls/tool";
import { MAX_EXTERNAL_ASKS } from "@/lib/domain/limits";
import type { ShownFile } from "@/lib/domain/shown-files";
import { hasEnded, openAsksOf } from "@/lib/store/status";
import type { Transaction } from "@/lib/store/transaction";
import type { ExternalChild } from "@/lib/store/tree";
import { stringsIn } from "@/lib/util/json";
import { ignoreProblem, errorMessage } from "@/lib/util/problem";
import type { ExternalAgent, ExternalEnding, ExternalProgress, PermissionRequest } from "./agent";
import { permissionAsk, decideWithoutAsking } from "./asks";
import { parseExternalResult, type ExternalResult } from "./result";

/**
 * A program at work. It is its child's runtime, so it lives on while the child waits for a person
 * and holds no slot, and it commits its own asks and ending, so that an exit shows even then.
 */
export class ExternalRun implements SessionResource {
  /** Resolves when its processes have ended, and that is stored. */
  readonly ended: Promise<void>;
  private readonly closing = new AbortController();
  private readonly replies = new Map<string, (allow: boolean) => void>();
  private text = "";

  constructor(
    private readonly child: ExternalChild,
    private readonly externalAgent: ExternalAgent,
    prompt: string,
    private readonly commit: Step["commit"],
    private readonly onProgress: (child: ExternalChild) => void,
    private readonly review: ReplyReviewer | undefined,
  ) {
    this.ended = this.runOnce(prompt);
  }

  reply(askId: string, allow: boolean): void {
    this.replies.get(askId)?.(allow);
    this.replies.delete(askId);
  }

  close(): Promise<void> {
    this.closing.abort();
    return this.ended;
  }

  private async runOnce(prompt: string): Promise<void> {
    const { child } = this;
    const { tree, session } = child;
    tree.callsInFlight++;
    this.show({ activity: { label: "Starting" }, text: "" });
    const ending = await this.externalAgent
      .run({
        prompt,
        child,
        cwd: session.cwd,
        signal: this.closing.signal,
        onProgress: (progress) => this.show(progress),
        requestPermission: (request) => this.requestPermission(request),
      })
      .catch((error: unknown): ExternalEnding => {
        return { stopReason: "error", error: errorMessage(error), text: this.text };
      });
    await this.finish(ending)
      .catch((error: unknown) => {
        const message = `Its report could not be stored: ${errorMessage(error)}`;
        return this.commit((tx) => endWithoutResult(tx, child, "error", message));
      })
      // The chat is gone or the server is closing, which ends the child anyway.
      .catch(ignoreProblem);
    tree.callsInFlight--;
    child.draft = null;
    this.onProgress(child);
  }

  private show({ activity, text }: ExternalProgress): void {
    this.text = text;
    this.child.draft = { activity, text, reasoning: "", seq: 1 };
    this.onProgress(this.child);
  }

  private requestPermission(request: PermissionRequest): Promise<boolean> {
    const { child } = this;
    const ask = permissionAsk(this.externalAgent, request);
    return new Promise((resolve) => {
      this.commit((tx): boolean | undefined => {
        if (hasEnded(child) || openAsksOf(child).length >= MAX_EXTERNAL_ASKS) return false;
        const verdict = decideWithoutAsking(child.tree, ask);
        if (verdict !== undefined) return verdict;
        const id = tx.newId();
        this.replies.set(id, resolve);
        setAsks(tx, child, [...child.session.asks, { ...ask, id, callId: id, createdAt: tx.now }]);
        return undefined;
      }).then(
        (verdict) => verdict !== undefined && resolve(verdict),
        () => resolve(false),
      );
    });
  }

  private async finish(ending: ExternalEnding): Promise<void> {
    const { child, closing } = this;
    const parsed = parseExternalResult(ending, child.activation.schema);
    const shown = await this.review?.(child, stringsIn(parsed.report.result), closing.signal);
    await this.commit((tx) => this.store(tx, ending, parsed, shown?.files));
  }

  private store(
    tx: Transaction,
    ending: ExternalEnding,
    parsed: ExternalResult,
    files: ShownFile[] | undefined,
  ): void {
    const { child } = this;
    const { external, settledAt } = child.activation;
    if (ending.usage) {
      const { model, cost = null, ...tokens } = ending.usage;
      chargeUsage(tx, child, { ...tokens, cost, model: model ?? this.externalAgent.name });
    }
    if (child.tree.deleted) return;
    if (ending.usage) tx.updateSession(child, { lastModel: ending.usage.model ?? null });
    if (settledAt !== null) return;
    // Cut short, it keeps what it had written, and the ending is that of whoever cut it.
    if (hasEnded(child) || this.closing.signal.aborted) {
      const report = { result: null, text: ending.text };
      return tx.updateActivation(child, { external: { ...external, report } });
    }
    const { stopReason, error = "It failed.", report } = parsed;
    tx.updateActivation(child, { external: { ...external, report } });
    if (stopReason !== "completed") return endWithoutResult(tx, child, stopReason, error);
    tx.updateActivation(child, { stopReason, resultFiles: files ?? null });
    setAsks(tx, child, []);
  }
}
