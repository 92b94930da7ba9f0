import type { Session } from "@/lib/domain/session";

/** An error can name the model's endpoint and quote whatever it said, so no link shows one. */
const FAILED = "It failed. A link does not show why.";

export function redactedErrorOf({
  error,
  status,
}: Pick<Session, "error" | "status">): string | null {
  if (error === null) return null;
  return status === "cancelled" ? "It was cancelled." : FAILED;
}
