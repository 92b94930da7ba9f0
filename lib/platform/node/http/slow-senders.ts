import type { IncomingMessage, ServerResponse } from "node:http";

/** The largest upload comes in within this time at a little over 1 Mbit/s. */
export const UPLOAD_MS = 30 * 60_000;
const BODY_MS = 5 * 60_000;
const UPLOAD = /^\/api\/uploads(\/folder)?(\?|$)/;

/** Node has one time limit for all requests, which must suit uploads. Any other body gets less. */
export function dropIfSlow(
  request: IncomingMessage,
  response: ServerResponse,
  bodyMs = BODY_MS,
): void {
  const { headers, socket, url = "" } = request;
  if (UPLOAD.test(url) || !(headers["content-length"] || headers["transfer-encoding"])) return;
  const timer = setTimeout(() => {
    if (request.complete) return;
    // Past the response, as Node does it, since the route still holds that.
    if (!response.headersSent)
      socket.write("HTTP/1.1 408 Request Timeout\r\nConnection: close\r\n\r\n");
    socket.destroy();
  }, bodyMs).unref();
  request.once("close", () => clearTimeout(timer));
}
