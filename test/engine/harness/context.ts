import type { Reply } from "@/e2e/support/model";
import type { Request } from "./model";

export const TOO_LONG = {
  status: 400,
  body: { error: { code: "context_length_exceeded", message: "maximum context length exceeded" } },
};

export const isSummary = (request: Request) => request.tools.length === 0;
export const sizeOf = (request: Request) => JSON.stringify(request.messages.slice(1)).length;

/** A model that takes `chars` of conversation, and says so only by refusing more. */
export function limitedTo(
  chars: number,
  answer: (request: Request) => Reply | undefined,
  summary = "THE SUMMARY",
) {
  return (request: Request) => {
    if (sizeOf(request) > chars) return TOO_LONG;
    return isSummary(request) ? summary : answer(request);
  };
}
