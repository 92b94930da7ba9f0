// A run over rows needs no journal: each row's child has a key, and its activations are the record.
import type { ActivationRow } from "@/lib/db/schema/trees";
import { RESERVED_ID_PREFIX } from "@/lib/domain/message";
import { statusAfter } from "@/lib/domain/session";
import { addUsage, NO_USAGE } from "@/lib/domain/usage";
import { getOrCreate } from "@/lib/util/maps";
import { replacesOutcome } from "./climbs";
import { isChild, isSettled, type Agent, type ChildAgent, type SettledActivation } from "./tree";

export interface RowOutcome {
  child: ChildAgent;
  /** Its latest run for the row. One that a person's message began is not for the row. */
  latest: ActivationRow;
  /** The run whose outcome the row has. */
  standing?: SettledActivation;
}

const keyPrefixOf = (callId: string): string => `${RESERVED_ID_PREFIX}${callId}:row:`;

export function rowKey(callId: string, rowNumber: number): string {
  return `${keyPrefixOf(callId)}${rowNumber}`;
}

/** Undefined unless it is the child of a row. */
export function rowNumberOf({ entry, firstActivation }: ChildAgent): number | undefined {
  const [key, prefix] = [firstActivation?.key, keyPrefixOf(entry.callId ?? "")];
  return key?.startsWith(prefix) ? Number(key.slice(prefix.length)) : undefined;
}

/** How the rows of one run stand. It reads the tree once, and `note` then keeps it up to date. */
export class RowOutcomes {
  /** By the row's number, for each row that has a child. */
  readonly byRow = new Map<number, RowOutcome>();
  readonly counts = { open: 0, completed: 0, failed: 0, cancelled: 0 };
  /** What the rows used that ran to their end. */
  readonly measured = { rows: 0, usage: NO_USAGE, workedMs: 0 };

  constructor(
    private readonly agent: Agent,
    private readonly callId: string,
  ) {
    // Each child's activations are in the tree in the order of their numbers.
    for (const activation of agent.tree.activations.values()) this.note(activation);
  }

  /** Takes an activation as it is now. Noting it twice changes nothing. */
  note(activation: ActivationRow): void {
    if (activation.parentId !== this.agent.id || activation.delivery !== "caller") return;
    const child = this.agent.tree.agent(activation.childId);
    if (!isChild(child) || child.entry.callId !== this.callId) return;
    const number = rowNumberOf(child);
    if (number === undefined) return;
    const row = getOrCreate(this.byRow, number, () => {
      this.counts.open++;
      return { child, latest: activation };
    });
    if (activation.number < row.latest.number) return;
    this.counts[stateOf(row)]--;
    row.latest = activation;
    if (isSettled(activation) && (!row.standing || replacesOutcome(activation, row.standing))) {
      if (!row.standing && activation.stopReason !== "cancelled") this.measure(child, activation);
      row.standing = activation;
    }
    this.counts[stateOf(row)]++;
  }

  /** Whether both would make the same output. */
  equals(other: RowOutcomes): boolean {
    const isSame = ([number, { latest }]: [number, RowOutcome]): boolean =>
      other.byRow.get(number)?.latest.id === latest.id;
    return this.byRow.size === other.byRow.size && [...this.byRow].every(isSame);
  }

  private measure({ session }: ChildAgent, { workedMs }: ActivationRow): void {
    const { measured } = this;
    measured.rows++;
    measured.usage = addUsage(measured.usage, session.treeUsage);
    measured.workedMs += workedMs;
  }
}

export function stateOf({ latest, standing }: RowOutcome): keyof RowOutcomes["counts"] {
  return standing && isSettled(latest) ? statusAfter(standing.stopReason) : "open";
}
