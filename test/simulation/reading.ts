import type { MessageRow } from "@/lib/db/schema/trees";
import { textOf } from "@/lib/domain/message";
import type { Receipt } from "@/lib/domain/receipts";
import { renderParts } from "@/lib/domain/stored-parts";
import type { StoredRows } from "./database";
import type { World } from "./world";

const textIn = ({ parts }: MessageRow) => textOf(renderParts(parts));

/** Compares receipts and conversations with the requests whose replies are stored. */
export function auditReading(world: World, rows: StoredRows, receipts: Receipt[]) {
  const expect = (holds: unknown, violation: string) => holds || world.violation(violation);
  const rowAt = (id: string, seq: number | null) =>
    rows.messages.find((row) => row.sessionId === id && row.seq === seq)!;
  const copyOf = (row: MessageRow, reply: MessageRow) =>
    world.witness
      .requestFor(reply)
      .find(({ sessionId, seq }) => sessionId === row.sessionId && seq === row.seq);

  for (const { activationId, parentId, noticeSeq, readSeq, shortened } of receipts) {
    if (readSeq === null) continue;
    const notice = rowAt(parentId, noticeSeq);
    const sent = copyOf(notice, rowAt(parentId, readSeq));
    if (shortened) world.count("shortened result");
    expect(sent, `The notice of ${activationId} is marked Read, but was not in that request`);
    const isWhole = !sent || textIn(sent) === textIn(notice);
    expect(isWhole || shortened, `The receipt of ${activationId} hides that it was shortened`);
  }

  for (const { id, parentId } of rows.sessions) {
    const own = rows.messages.filter(({ sessionId }) => sessionId === id);
    const replies = own.filter(({ role, step }) => role === "assistant" && step);
    const resultSeqs = rows.activations.flatMap(
      (one) => (one.childId === id && one.resultSeq) || [],
    );
    const readThrough = parentId === null ? Infinity : Math.max(0, ...resultSeqs);
    // Adopting a trial ends the work that came before, whatever it had yet to read.
    const adoptedAt = own.findLast(({ notes }) => notes.adopted)?.seq ?? 0;
    for (const row of own) {
      const { role, seq, notes } = row;
      if (notes.pass?.waiting) world.count("pass of a backlog");
      const isInput = role === "user" && (row.userVisible || notes.delivered);
      if (!isInput || notes.talk || notes.compaction || seq > readThrough || seq <= adoptedAt)
        continue;
      const wasSent = replies.some((reply) => copyOf(row, reply));
      expect(wasSent, `${id} finished without being sent its row ${seq}`);
    }
  }
}
