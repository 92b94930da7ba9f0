import type { IncomingMessage } from "node:http";
import { CLIENT_ADDRESS_HEADER, clientAddressOf } from "@/lib/net/server/request-checks";

/** Tells routes who is connecting. */
export function setClientAddressHeader(
  { headers, socket }: IncomingMessage,
  proxies: number,
): void {
  const forwardedFor = String(headers["x-forwarded-for"] ?? "");
  headers[CLIENT_ADDRESS_HEADER] = clientAddressOf(
    socket.remoteAddress ?? "",
    forwardedFor,
    proxies,
  );
}
