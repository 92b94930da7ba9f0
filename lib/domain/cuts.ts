import type { Compaction, Truncation } from "./message";

export function covers({ from, through }: Truncation, seq: number): boolean {
  return from <= seq && seq <= through;
}

/**
 * The cuts that stand after these compactions of one conversation, oldest first. A cut that a
 * summary ended stands for good. One that was lifted does not, since its rows were then sent whole.
 */
export function standingCuts(
  marks: { seq: number | null; compaction: Compaction }[],
): Truncation[] {
  const ended = marks.flatMap(({ seq, compaction: { summarySeq, cuts } }, at) => {
    const before = summarySeq === seq ? (marks[at - 1]?.compaction.cuts ?? []) : [];
    return before.filter((cut) => !cuts.some(({ from }) => from === cut.from));
  });
  return [...ended, ...(marks.at(-1)?.compaction.cuts ?? [])];
}
