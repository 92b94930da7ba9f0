import { ServerResponse } from "node:http";
import type { ProblemDocument } from "@/lib/domain/problem";

/** Next answers a wrong method with an empty 405, and has no hook for it. This adds the problem. */
export class ExplainingResponse extends ServerResponse {
  override writeHead(status: number, ...rest: unknown[]): this {
    if (this.isWrongMethod(status)) {
      this.setHeader("content-type", "application/problem+json");
      this.setHeader("cache-control", "no-store");
    }
    return super.writeHead(status, ...(rest as []));
  }

  override end(...given: unknown[]): this {
    if (!this.isWrongMethod(this.statusCode)) return super.end(...(given as []));
    const problem: ProblemDocument = {
      type: "about:blank",
      title: "Method Not Allowed",
      status: 405,
      detail: `This route does not take ${this.req.method}.`,
    };
    return super.end(JSON.stringify(problem));
  }

  private isWrongMethod(status: number): boolean {
    return status === 405 && this.req.url!.startsWith("/api/");
  }
}
