import { bearerTokenIn } from "@/lib/accounts/tokens";
import { Problem } from "@/lib/util/problem";

/**
 * A browser sends its cookies whichever page asks, so only our own pages may change anything.
 * A key is never sent unasked, and needs no such guard.
 */
export function refuseOtherOrigins({ method, headers }: Request, publicUrl: string): void {
  if (method === "GET" || method === "HEAD" || bearerTokenIn(headers) !== null) return;
  if (!comesFromOurPages(headers, publicUrl)) {
    throw new Problem(
      403,
      "This request came from another origin. If this is Skein's own address, set SKEIN_URL to it.",
    );
  }
}

function comesFromOurPages(headers: Headers, publicUrl: string): boolean {
  const site = headers.get("sec-fetch-site");
  if (site !== null) return site === "same-origin";
  // Over plain HTTP to another machine, browsers send only Origin. Scripts send neither.
  const origin = headers.get("origin");
  if (origin === null || origin === publicUrl) return true;
  return !publicUrl.startsWith("https:") && origin === `http://${headers.get("host")}`;
}
