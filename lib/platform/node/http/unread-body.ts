import type { IncomingMessage, ServerResponse } from "node:http";

/**
 * Throws away the rest of a body that was refused half way. Node does that only for one that was
 * never begun, so the next request on the connection, which a proxy may send for anyone, would hang.
 */
export function discardUnreadBody(request: IncomingMessage, response: ServerResponse): void {
  function discard(): void {
    while (request.read() !== null);
  }
  response.once("finish", () => {
    if (request.complete) return;
    request.on("readable", discard);
    discard();
  });
}
