import { ServerResponse } from "node:http";
import { PROBLEM_HEADERS, toProblemDocument } from "@/lib/net/server/problem-response";
import { methodNotAllowed } from "@/lib/net/server/request-checks";
import { required } from "@/lib/util/assert";

/** Next answers a wrong method with an empty 405, and has no hook for it. This adds the problem. */
export class MethodProblemResponse extends ServerResponse {
  override writeHead(status: number, ...rest: unknown[]): this {
    if (this.isWrongMethod(status)) this.setHeaders(new Headers(PROBLEM_HEADERS));
    return super.writeHead(status, ...(rest as []));
  }

  override end(...given: unknown[]): this {
    if (!this.isWrongMethod(this.statusCode)) return super.end(...(given as []));
    const method = required(this.req.method, "a server's request has a method");
    return super.end(JSON.stringify(toProblemDocument(methodNotAllowed(method))));
  }

  private isWrongMethod(status: number): boolean {
    return status === 405 && (this.req.url ?? "").startsWith("/api/");
  }
}
