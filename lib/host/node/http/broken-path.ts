import type { IncomingMessage, ServerResponse } from "node:http";
import { faultInPath } from "../../http/arrival";
import { documentOf } from "../../http/problem-response";

export function refusesBrokenPath({ url }: IncomingMessage, response: ServerResponse): boolean {
  const fault = faultInPath(url!.split("?")[0]!);
  if (!fault) return false;
  response.writeHead(fault.status, {
    "content-type": "application/problem+json",
    "cache-control": "no-store",
  });
  response.end(JSON.stringify(documentOf(fault)));
  return true;
}
