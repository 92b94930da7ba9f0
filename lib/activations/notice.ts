import { RESERVED_ID_PREFIX, type GroupTally } from "@/lib/domain/message";
import type { NoticePart } from "@/lib/domain/stored-parts";
import { reportOf } from "@/lib/store/report";
import type { MessageInit } from "@/lib/store/transaction";
import type { ChildAgent } from "@/lib/store/tree";
import { assert } from "@/lib/util/assert";

/** The message that tells a parent how a child ended. Its fixed id allows one per activation. */
export function noticeFor(child: ChildAgent, group?: GroupTally, isDeferred = false): MessageInit {
  const {
    id,
    number: activationNumber,
    stopReason,
    error,
    rejectedResults,
    resultFiles: files,
  } = child.activation;
  assert(stopReason, "only a child that has ended has a notice");
  const ending = { label: child.entry.label, stopReason, activationNumber };
  const { result, text } = reportOf(child);
  const notice: NoticePart = {
    type: "notice",
    childId: child.id,
    ...ending,
    error,
    result,
    rejectedResults,
    finalText: text,
    stillAtWork: child.parent.awaitedChildren.size,
    ...(isDeferred && { isBrief: true }),
    ...(child.activation.openedBy === "adoption" && { isAdopted: true }),
  };
  return {
    id: `${RESERVED_ID_PREFIX}notice:${id}`,
    role: "user",
    author: { kind: "system" },
    parts: [notice],
    userVisible: false,
    notes: {
      delivered: { childId: child.id, activationId: id },
      ending,
      ...(group && { group }),
      ...(files && { files }),
    },
  };
}
