/** A message of a conversation, or one of the calls that it makes. A result is a call. */
export interface StepAddress {
  seq: number;
  callId?: string;
}

/** A thread of comments, and the step that it is on. */
export interface ThreadPlace extends StepAddress {
  id: string;
  sessionId: string;
}

/** An external child has no conversation, so its result stands before any message. */
export const EXTERNAL_RESULT: StepAddress = { seq: 0 };

/** Such as "7" for a message, and "7.x1Yz" for a call. */
export function formatStep({ seq, callId }: StepAddress): string {
  return callId === undefined ? String(seq) : `${seq}.${callId}`;
}

/** Null if a query parameter does not name a step of a conversation. */
export function parseStep(parameter: unknown): StepAddress | null {
  const found = typeof parameter === "string" && /^([1-9]\d{0,11})(?:\.(.+))?$/.exec(parameter);
  return found ? { seq: Number(found[1]), callId: found[2] } : null;
}

/** The query that opens a page at a step, or at the message with this `seq`. */
export function stepQuery(step: StepAddress | number | null): string {
  if (step === null) return "";
  return `?message=${typeof step === "number" ? step : encodeURIComponent(formatStep(step))}`;
}
