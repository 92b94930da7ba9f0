import type { IncomingMessage, ServerResponse } from "node:http";
import { pageHeaders } from "@/lib/net/server/page-headers";

/** Done here and not in a Next proxy, which every request would have to be matched against. */
export function setSecurityHeaders(request: IncomingMessage, response: ServerResponse): void {
  const headers = pageHeaders(request.url ?? "/");
  if (!headers) return;
  request.headers["content-security-policy"] = headers["content-security-policy"];
  for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
}
