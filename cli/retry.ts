import { setTimeout as delay } from "node:timers/promises";

/** How long a server may take to come up or to come back, and another run to finish. */
export const SERVER_WAIT_SECONDS = 30;
const RETRY_MS = 250;

/** Returns the first result that is not null, or null once the deadline has passed. */
export async function retryUntilDeadline<Result>(
  attempt: () => Promise<Result | null>,
  onWaiting: () => void,
): Promise<Result | null> {
  const deadline = performance.now() + SERVER_WAIT_SECONDS * 1000;
  let result = await attempt();
  if (result === null) onWaiting();
  while (result === null && performance.now() < deadline) {
    await delay(RETRY_MS);
    result = await attempt();
  }
  return result;
}
