import type { IncomingMessage, ServerResponse } from "node:http";
import type { ProblemDocument } from "@/lib/domain/problem";

const BROKEN_PATH: ProblemDocument = {
  type: "about:blank",
  title: "Bad Request",
  status: 400,
  detail: "The path's percent-encoding is not valid UTF-8.",
};

/** Next fails with a bare 500 on a path that it cannot decode, before any route can refuse it. */
export function refusesBrokenPath({ url }: IncomingMessage, response: ServerResponse): boolean {
  try {
    decodeURIComponent(url!.split("?")[0]!);
    return false;
  } catch {
    response.writeHead(400, {
      "content-type": "application/problem+json",
      "cache-control": "no-store",
    });
    response.end(JSON.stringify(BROKEN_PATH));
    return true;
  }
}
