import type { IncomingMessage } from "node:http";
import { CLIENT_ADDRESS_HEADER } from "@/lib/access/guess-limit";

/**
 * Tells routes who is connecting. Each of the operator's proxies appends whom it heard from to
 * X-Forwarded-For; anything further left in that header is the client's own invention.
 */
export function noteClientAddress({ headers, socket }: IncomingMessage, proxies: number): void {
  const forwarded =
    proxies > 0
      ? String(headers["x-forwarded-for"] ?? "")
          .split(",")
          .at(-proxies)
      : "";
  // Some proxies add the client's port.
  const address = forwarded?.trim().replace(/^\[(.+)\](?::\d+)?$|^([\d.]+):\d+$/, "$1$2");
  headers[CLIENT_ADDRESS_HEADER] = address || socket.remoteAddress;
}
