import type { IncomingMessage, ServerResponse } from "node:http";
import { PROBLEM_HEADERS, toProblemDocument } from "@/lib/net/server/problem-response";
import { pathProblem } from "@/lib/net/server/request-checks";

export function rejectBrokenPath({ url = "" }: IncomingMessage, response: ServerResponse): boolean {
  const fault = pathProblem(url.replace(/\?.*/s, ""));
  if (!fault) return false;
  response.writeHead(fault.status, PROBLEM_HEADERS);
  response.end(JSON.stringify(toProblemDocument(fault)));
  return true;
}
