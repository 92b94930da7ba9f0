import type { ActivationRow, MessageRow } from "@/lib/db/schema/trees";
import { argumentsOf, toolCallsOf } from "@/lib/domain/message";
import type { Json } from "@/lib/util/json";
import { isExternal, type ChildAgent } from "./tree";

/** What an activation has to show, read from its own rows in the child's conversation. */
export interface ActivationReport {
  /** The arguments of its successful `final_output` call, or null. */
  result: Json;
  /** Its latest text. */
  text: string;
}

type RowAt = (seq: number | null) => MessageRow | undefined;

export function buildReport(activation: ActivationRow, rowAt: RowAt): ActivationReport {
  const calls = toolCallsOf(rowAt(activation.resultSeq)?.parts ?? []);
  const captured = calls.find((call) => call.id === activation.resultCallId);
  const said = rowAt(activation.textSeq)?.parts.find((part) => part.type === "text");
  return { result: (captured && argumentsOf(captured)) ?? null, text: said?.text ?? "" };
}

/** The report of a child's latest activation. */
export function reportOf(child: ChildAgent): ActivationReport {
  if (isExternal(child)) {
    return child.activation.external.report ?? child.deliveredReport ?? { result: null, text: "" };
  }
  return buildReport(child.activation, (seq) => child.row(seq));
}
