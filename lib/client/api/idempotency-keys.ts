import { nanoid } from "nanoid";
import { isProblem } from "@/lib/util/problem";

/** A near server answers the first click of a double click before the second has come. */
const DOUBLE_CLICK_MS = 500;

/** By content, the keys of requests that are under way or whose outcome is unknown. */
const unanswered = new Map<string, string>();
let lastAnswered: { content: string; key: string; at: number } | undefined;

/** Sends a request under a new key, or under the key of the request that it repeats. */
export async function withIdempotencyKey<Answer>(
  content: string,
  send: (key: string) => Promise<Answer>,
): Promise<Answer> {
  const key = unanswered.get(content) ?? keyOfFirstClick(content) ?? nanoid();
  unanswered.set(content, key);
  try {
    const answer = await send(key);
    unanswered.delete(content);
    lastAnswered = { content, key, at: performance.now() };
    return answer;
  } catch (error) {
    if (isProblem(error) && error.status < 500) unanswered.delete(content);
    throw error;
  }
}

/** Call it before a deletion. What is deleted may be what an earlier request has made. */
export function forgetIdempotencyKeys(): void {
  unanswered.clear();
  lastAnswered = undefined;
}

function keyOfFirstClick(content: string): string | undefined {
  if (lastAnswered?.content !== content) return undefined;
  return performance.now() - lastAnswered.at < DOUBLE_CLICK_MS ? lastAnswered.key : undefined;
}
