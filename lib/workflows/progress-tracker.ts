import type { AgentCallOutcome } from "@/lib/db/schema/workflows";
import { formatBytes } from "@/lib/domain/files";
import { statusAfter } from "@/lib/domain/session";
import {
  MAX_AGENT_CALLS,
  MAX_AGENT_CALLS_CHARS,
  MAX_FILE_CALLS,
  MAX_SCRIPT_FILES_BYTES,
  MAX_LOG_LINE_CHARS,
  MAX_LOG_LINES,
  MAX_PHASE_CHARS,
  MAX_PHASES,
  countUnsuccessfulCalls,
  emptyWorkflowProgress,
  type AgentCallCounts,
  type WorkflowPhase,
} from "@/lib/domain/workflows";
import { sha256Hex } from "@/lib/util/digest";
import { asTitle, pluralize, firstChars } from "@/lib/util/text";
import type { AgentCall } from "./sandbox";

/**
 * Tracks a script's calls, phases and log outside the sandbox. A replay rebuilds it from nothing,
 * so nothing is counted twice. A method throws if the script is past a limit.
 */
export class ProgressTracker {
  readonly progress = emptyWorkflowProgress();
  private readonly occurrences = new Map<string, number>();
  /** By open call, the tallies that it counts in. */
  private readonly open = new Map<string, AgentCallCounts[]>();
  private readonly fresh: AgentCall[] = [];
  private phase: WorkflowPhase | undefined;
  private requestedChars = 0;
  private fileCalls = 0;
  private fileBytes = 0;

  /** Returns its key. */
  recordCall(request: string): string {
    if (this.progress.calls >= MAX_AGENT_CALLS) {
      throw scriptLimitError(`${pluralize(MAX_AGENT_CALLS, "call")} of agent()`);
    }
    if ((this.requestedChars += request.length) > MAX_AGENT_CALLS_CHARS) {
      throw scriptLimitError(
        `${pluralize(MAX_AGENT_CALLS_CHARS, "character")} of tasks and options`,
      );
    }
    const key = this.keyFor(sha256Hex(request, 16));
    const tallies = this.phase ? [this.progress, this.phase] : [this.progress];
    for (const tally of tallies) tally.calls++;
    this.open.set(key, tallies);
    this.fresh.push({ key, request });
    return key;
  }

  /** Returns its key. It counts in no tally, since those are of children. */
  recordFileCall(request: string): string {
    if (++this.fileCalls > MAX_FILE_CALLS) {
      throw scriptLimitError(`${pluralize(MAX_FILE_CALLS, "call")} of readFile() and writeFile()`);
    }
    this.countFileBytes(request.length);
    const key = this.keyFor(`file-${sha256Hex(request, 16)}`);
    this.open.set(key, []);
    this.fresh.push({ key, request, isForFile: true });
    return key;
  }

  get hasOpenCalls(): boolean {
    return this.open.size > 0;
  }

  isOpen(key: string): boolean {
    return this.open.has(key);
  }

  recordEnding({ key, stopReason, file }: AgentCallOutcome): void {
    const tallies = this.open.get(key);
    if (!tallies) throw new Error("The script took another course when it was replayed.");
    if (file?.action === "read") this.countFileBytes(file.size);
    const count = statusAfter(stopReason);
    for (const tally of tallies) tally[count] = (tally[count] ?? 0) + 1;
    this.open.delete(key);
  }

  /** A name that has come before leads back to its phase, as the stages of a pipeline need. */
  recordPhase(given: string, script: string): void {
    const { phases } = this.progress;
    const name = asTitle(given, MAX_PHASE_CHARS);
    this.phase = phases.find((phase) => phase.name === name);
    if (this.phase) return;
    if (phases.length >= MAX_PHASES) throw scriptLimitError(pluralize(MAX_PHASES, "phase"));
    phases.push((this.phase = { name, calls: 0, completed: 0, failed: 0 }));
    if (countUnsuccessfulCalls(this.progress) > 0 && !script.includes(given))
      this.phase.mayQuoteError = true;
  }

  recordLogLine(text: string): void {
    const { log } = this.progress;
    const line = firstChars(text, MAX_LOG_LINE_CHARS);
    if (log.push(line === text ? line : `${line}…`) > MAX_LOG_LINES) log.shift();
    this.progress.logged++;
  }

  takeOpenCalls(): AgentCall[] {
    return this.fresh.splice(0).filter(({ key }) => this.open.has(key));
  }

  private keyFor(hash: string): string {
    const occurrence = (this.occurrences.get(hash) ?? 0) + 1;
    this.occurrences.set(hash, occurrence);
    return `${hash}:${occurrence}`;
  }

  private countFileBytes(bytes: number): void {
    if ((this.fileBytes += bytes) > MAX_SCRIPT_FILES_BYTES)
      throw scriptLimitError(`${formatBytes(MAX_SCRIPT_FILES_BYTES)} of files read and written`);
  }
}

export function scriptLimitError(limit: string): Error {
  return new Error(`The script went past its limit of ${limit}.`);
}
