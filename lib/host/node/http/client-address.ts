import type { IncomingMessage } from "node:http";
import { CLIENT_ADDRESS_HEADER } from "@/lib/access/guess-limit";
import { clientAddressOf } from "../../http/arrival";

/** Tells routes who is connecting. */
export function noteClientAddress({ headers, socket }: IncomingMessage, proxies: number): void {
  const forwardedFor = String(headers["x-forwarded-for"] ?? "");
  headers[CLIENT_ADDRESS_HEADER] = clientAddressOf(
    socket.remoteAddress ?? "",
    forwardedFor,
    proxies,
  );
}
