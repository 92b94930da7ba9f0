// Checks that every platform applies to a request before a page or a route sees it.
import { Problem } from "@/lib/util/problem";

/** Next fails with a bare 500 on a path that it cannot decode, before any route can refuse it. */
export function pathProblem(path: string): Problem | undefined {
  try {
    decodeURIComponent(path);
    return undefined;
  } catch {
    return new Problem(400, "The path's percent-encoding is not valid UTF-8.");
  }
}

export function methodNotAllowed(method: string): Problem {
  return new Problem(405, `This route does not take ${method}.`);
}

/** The platform sets this on every request, in place of whatever the client sent under its name. */
export const CLIENT_ADDRESS_HEADER = "x-skein-client-address";

/**
 * Who is connecting. Each of the operator's proxies appends whom it heard from to
 * X-Forwarded-For; anything further left in that header is the client's own invention.
 */
export function clientAddressOf(peer: string, forwardedFor: string, proxies: number): string {
  const forwarded = proxies > 0 ? forwardedFor.split(",").at(-proxies)?.trim() : "";
  // Some proxies add the client's port.
  return (forwarded || peer).replace(/^\[(.+)\](?::\d+)?$|^([\d.]+):\d+$/, "$1$2");
}
