const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 3_000;

/** How long to wait before asking the server again, after this many retries have failed. */
export function retryDelayMs(retries: number): number {
  // Jitter keeps a team's tabs from returning to a restarted server all at once.
  return Math.min(FIRST_RETRY_MS * 2 ** retries, LONGEST_RETRY_MS) * (0.5 + Math.random() / 2);
}
