import type { ServerResponse } from "node:http";

export const MAX_STALL_MS = 30_000;

/**
 * Drops the connection of someone who has stopped reading their answer, which would otherwise hold
 * its socket and all that is queued for it for ever. A slow reader, or a slow answer, is left alone.
 */
export function dropIfStalled(response: ServerResponse, stallMs = MAX_STALL_MS): void {
  // Node counts any progress of a write as activity.
  response.setTimeout(stallMs, () => {
    if (response.writableLength > 0) response.destroy();
  });
}
