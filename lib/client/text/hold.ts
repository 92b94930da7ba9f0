import type { Hold } from "@/lib/domain/session";
import { timeOfDayFormat } from "../inspector/time-of-day";

/** The time comes first, so that it shows however long the cause is. */
export function describeHold({ cause, nextTryAt }: Hold): string {
  return `Next try at ${timeOfDayFormat.format(nextTryAt)}. ${cause ?? ""}`.trim();
}
