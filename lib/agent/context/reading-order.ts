import type { MessageRow } from "@/lib/db/schema/trees";
import { toolCallsOf, type Pass } from "@/lib/domain/message";

/** A model wrote this row, so all that its request held has been read. */
export function isModelReply({ role, notes }: MessageRow): boolean {
  return role === "assistant" && !notes.synthetic;
}

function isInput({ role, notes }: MessageRow): boolean {
  return role === "user" && !notes.compaction && !notes.facts;
}

export function bySeq(a: MessageRow, b: MessageRow): number {
  return a.seq - b.seq;
}

/** What the next request must bring to the model. None of it may be summarised. */
interface Unanswered {
  /** Where it begins in `kept`. */
  at: number;
  /** Each is a reply with the answers to its calls, or talk that followed them. None can be put off. */
  steps: MessageRow[][];
  /** Whether it is in the request or waits. */
  input: MessageRow[];
}

/**
 * A conversation in the order in which its model reads it. That is the order of its rows, except
 * that a pass puts input off until a later one.
 */
export class ReadingOrder {
  /** The rows that are neither summarised nor put off, hidden ones too. */
  kept: MessageRow[] = [];
  waiting: MessageRow[] = [];
  /** The pass that the model has yet to answer, and the one that its last reply answered. */
  pass: Pass | undefined;
  answeredPass: Pass | undefined;
  /** A child's latest task, once a summary has passed over it. */
  summarisedTask: MessageRow | undefined;
  /** By subject, the row with the latest fact that a summary has passed over. */
  private readonly factRows = new Map<string, MessageRow>();
  private task: MessageRow | undefined;

  /** Takes the history's next row. True if it changes more than the end of the order. */
  add(row: MessageRow): boolean {
    const { task, pass, compaction } = row.notes;
    const leavesBacklog = task === true && this.kept.some(({ notes }) => notes.pass);
    if (leavesBacklog) this.leaveBacklog();
    if (task) [this.task, this.summarisedTask] = [row, undefined];
    if (pass) this.beginPass(pass);
    if (isModelReply(row)) [this.answeredPass, this.pass] = [this.pass, undefined];
    this.kept.push(row);
    if (compaction?.summarySeq === row.seq) {
      const summarised = this.kept.splice(0, this.rowsBefore(compaction.keepFrom).length);
      if (this.task && summarised.includes(this.task)) this.summarisedTask = this.task;
      for (const old of summarised) {
        for (const subject of Object.keys(old.notes.facts ?? {})) this.factRows.set(subject, old);
      }
    }
    return leavesBacklog || compaction !== undefined;
  }

  /** The rows of facts that must outlive the summary, oldest first. */
  summarisedFacts(): MessageRow[] {
    return [...new Set(this.factRows.values())].toSorted(bySeq);
  }

  /** All that is kept, if row `seq` is yet to come. */
  rowsBefore(seq: number): MessageRow[] {
    const at = this.kept.findIndex((row) => row.seq === seq);
    return this.kept.slice(0, at < 0 ? undefined : at);
  }

  unanswered(): Unanswered {
    const unsentAt = this.unsentAt();
    const replyAt = this.kept.slice(0, unsentAt).findLastIndex(({ role }) => role === "assistant");
    const at = toolCallsOf(this.kept[replyAt]?.parts ?? []).length > 0 ? replyAt : unsentAt;
    const steps: MessageRow[][] = [];
    for (const row of this.kept.slice(at).filter(({ agentVisible }) => agentVisible)) {
      if (row.role === "assistant") steps.push([row]);
      if (row.role === "tool") steps.at(-1)?.push(row);
    }
    const talk = this.kept.slice(at, unsentAt).filter(isInput);
    const input = [...this.kept.slice(unsentAt).filter(isInput), ...this.waiting];
    return { at, steps: [...steps, ...talk.map((row) => [row])], input };
  }

  /** Where the input that no reply has followed begins. Talk before it calls for no answer. */
  private unsentAt(): number {
    const replyAt = this.kept.findLastIndex(isModelReply);
    const at = this.kept.findIndex(
      (row, place) => place > replyAt && (row.notes.pass || (isInput(row) && !row.notes.talk)),
    );
    return at < 0 ? this.kept.length : at;
  }

  /** It replaces a pass that was never answered, as after an overflow. */
  private beginPass(pass: Pass): void {
    const seqs = new Set(pass.seqs);
    const waits = (row: MessageRow): boolean => isInput(row) && !seqs.has(row.seq);
    const unsent = [...this.kept.splice(this.unsentAt()), ...this.waiting].toSorted(bySeq);
    this.kept = this.kept.concat(unsent.filter((row) => !waits(row) && !row.notes.pass));
    this.waiting = unsent.filter(waits);
    this.pass = pass;
  }

  /** What waits for a parent is not for its fork to read. */
  private leaveBacklog(): void {
    this.kept = this.kept.filter(({ notes }) => !notes.pass);
    this.waiting = [];
    this.pass = undefined;
  }
}
