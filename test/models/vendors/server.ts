import { text as readText } from "node:stream/consumers";
import type { HttpReply } from "@/e2e/support/model";
import { startSite } from "@/e2e/support/web";
import type { Protocol } from "@/lib/domain/models";
import { anthropic } from "./anthropic";
import { chatCompletions } from "./chat-completions";
import { google } from "./google";
import { responses } from "./responses";
import type { Received, Speech, Vendor } from "./vendor";

export const VENDORS: Record<Protocol, Vendor> = {
  "chat-completions": chatCompletions,
  responses,
  anthropic,
  google,
};

/** `stream` is sent as it is. With `stays`, the connection is then left open. */
export type Answer = Speech | HttpReply | { stream: string; stays?: true };

export const sse = (frames: (object | string)[]) =>
  frames
    .map((frame) => `data: ${typeof frame === "string" ? frame : JSON.stringify(frame)}\n\n`)
    .join("");

export const refusal = (message: string, status = 400) => ({
  status,
  body: { error: { message } },
});

/** A strict server of one protocol on loopback. */
export async function serveVendor(
  protocol: Protocol,
  script: (request: Received) => Answer | Promise<Answer>,
) {
  const vendor = VENDORS[protocol];
  const requests: Received[] = [];
  const faults: string[] = [];
  const { url: origin, close } = await startSite((incoming, response) => {
    void readText(incoming).then(
      async (raw) => {
        const request = {
          url: incoming.url!,
          headers: incoming.headers,
          raw,
          body: JSON.parse(raw),
        };
        requests.push(request);
        const answer: Answer = complaintAbout(request) ?? (await script(request));
        if ("status" in answer) {
          response.writeHead(answer.status, answer.headers).end(JSON.stringify(answer.body));
        } else {
          response
            .writeHead(200)
            .write("stream" in answer ? answer.stream : sse(vendor.frames(answer)));
          if (!("stays" in answer)) response.end();
        }
      },
      () => {},
    );
  });

  function complaintAbout(request: Received) {
    try {
      if (/(?<!\\)\\ud[89a-f]/.test(request.raw)) throw new Error("no low surrogate in string");
      vendor.check(request);
      return undefined;
    } catch (error) {
      faults.push((error as Error).message);
      return refusal((error as Error).message);
    }
  }

  // Anthropic and Google give their address without a version.
  const baseUrl = protocol === "anthropic" || protocol === "google" ? origin : `${origin}/v1`;
  return {
    protocol,
    baseUrl,
    model: vendor.modelId,
    requests,
    faults,
    last: () => requests.at(-1)!,
    close,
  };
}
