import { useExternalStore } from "../state/use-external-store";
import { outbox } from "./outbox";
import type { UnsentMessage } from "./unsent-message";

/** What waits in the outbox for one session, or for any, oldest first. */
export function useUnsent(sessionId?: string): UnsentMessage[] {
  const all = useExternalStore(outbox, ({ messages }) => messages);
  return all.filter((message) => sessionId === undefined || message.sessionId === sessionId);
}
