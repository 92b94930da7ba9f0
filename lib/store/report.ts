import type { Json } from "@/lib/domain/json";
import { argumentsOf, callsOf } from "@/lib/domain/message";
import type { ActivationRow, MessageRow } from "./schema/trees";
import { isExternal, type ChildAgent } from "./tree";

/** What an activation has to show, read from its own rows in the child's conversation. */
export interface Report {
  /** The arguments of its successful `final_output` call, or null. */
  result: Json;
  /** Its latest text. */
  text: string;
}

type RowAt = (seq: number | null) => MessageRow | undefined;

export function reportFrom(activation: ActivationRow, rowAt: RowAt): Report {
  const calls = callsOf(rowAt(activation.resultSeq)?.parts ?? []);
  const captured = calls.find((call) => call.id === activation.resultCallId);
  const said = rowAt(activation.textSeq)?.parts.find((part) => part.type === "text");
  return { result: captured ? argumentsOf(captured)! : null, text: said?.text ?? "" };
}

/** The report of a child's latest activation. */
export function reportOf(child: ChildAgent): Report {
  if (isExternal(child)) {
    return child.activation.external.report ?? child.deliveredReport ?? { result: null, text: "" };
  }
  return reportFrom(child.activation, (seq) => child.row(seq));
}
