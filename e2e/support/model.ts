import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";
import { checkRequest, describeRequest, type ScriptedRequest } from "./model-request";

export type { ScriptedRequest };

/** Text, or anything else that a streamed reply can hold. */
export type ReplyPart =
  | string
  | {
      reasoning?: string;
      text?: string;
      /** Arguments that are a string are sent as they are, so they can be broken JSON. */
      calls?: [name: string, args: unknown][];
      /** The finish reason, such as `length`. By default `stop` or `tool_calls`. */
      finish?: string;
      /** `cache` is sent as the details of the prompt's tokens. */
      usage?: { inputTokens: number; outputTokens: number; cache?: object };
      /** Written to the stream as it is. */
      raw?: string | Uint8Array;
      /** Drops the connection here. */
      cut?: true;
    };

/** A whole HTTP answer. A body that is not a string is sent as JSON. */
export interface HttpReply {
  status: number;
  body?: unknown;
  headers?: Record<string, string>;
}

export type Reply = ReplyPart | HttpReply | Iterable<ReplyPart> | AsyncIterable<ReplyPart>;
export type Script = (request: ScriptedRequest) => Reply | Promise<Reply>;

export interface ScriptedModel {
  /** Ends in `/v1`. */
  baseUrl: string;
  /** Settings that make a server use this model. */
  env: { SKEIN_MODEL: string; OPENAI_BASE_URL: string };
  requests: ScriptedRequest[];
  /** Why requests were refused as malformed, and what scripts threw. */
  faults: string[];
  close(): Promise<void>;
}

/**
 * Holds a script until the test lets it go on:
 * `async function* () { yield "Half"; await held.pass(); yield " and the rest"; }`.
 */
export function gate() {
  let open!: () => void;
  let reach!: () => void;
  const opened = new Promise<void>((resolve) => (open = resolve));
  const reached = new Promise<void>((resolve) => (reach = resolve));
  return {
    open,
    /** Resolves once a script is waiting in `pass`. */
    reached,
    pass() {
      reach();
      return opened;
    },
  };
}

/**
 * A strict Chat Completions server on loopback that says what `script` tells it to. Calls for a
 * chat's title go to `titles` and are not recorded. Without it they are refused, so that neither
 * a title nor its cost arrives in the middle of a test.
 */
export async function startModel(script: Script, titles?: Script): Promise<ScriptedModel> {
  const requests: ScriptedRequest[] = [];
  const faults: string[] = [];

  async function answer(incoming: IncomingMessage, response: ServerResponse) {
    if (incoming.url?.split("?")[0] !== "/v1/chat/completions") {
      return sendWhole(response, { status: 404, body: "404 page not found" });
    }
    const closed = new Promise<void>((resolve) => response.once("close", resolve));
    const request = describeRequest(incoming, await readText(incoming), closed);
    const wantsTitle = request.system.startsWith("You name chats.");
    if (!wantsTitle) requests.push(request);
    checkRequest(request.body);
    const reply = wantsTitle ? await (titles?.(request) ?? { status: 400 }) : await script(request);
    if (typeof reply === "string") return sendStream(response, [reply]);
    if ("status" in reply) return sendWhole(response, reply);
    const isMany = Symbol.iterator in reply || Symbol.asyncIterator in reply;
    return sendStream(response, isMany ? reply : [reply]);
  }

  const server = createServer({ keepAliveTimeout: 60_000 }, (incoming, response) => {
    answer(incoming, response).catch((error: Error) => {
      if (response.destroyed) return;
      faults.push(error.message);
      if (response.headersSent) response.destroy();
      else sendWhole(response, { status: 400, body: { error: { message: error.message } } });
    });
  });
  await once(server.listen({ host: "127.0.0.1", port: 0, backlog: 4096 }), "listening");
  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;

  return {
    baseUrl,
    env: { SKEIN_MODEL: "openai/mock", OPENAI_BASE_URL: baseUrl },
    requests,
    faults,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}

const asText = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value));

function sendWhole(response: ServerResponse, { status, body = "", headers }: HttpReply) {
  const type = typeof body === "string" ? "text/plain" : "application/json";
  response.writeHead(status, { "content-type": type, ...headers }).end(asText(body));
}

async function sendStream(
  response: ServerResponse,
  parts: Iterable<ReplyPart> | AsyncIterable<ReplyPart>,
) {
  const send = (frame: object) => response.write(`data: ${JSON.stringify(frame)}\n\n`);
  const sendDelta = (delta: object) => send({ choices: [{ index: 0, delta }] });
  let calls = 0;
  let finish: string | undefined;
  let usage: { inputTokens: number; outputTokens: number; cache?: object } = {
    inputTokens: 100,
    outputTokens: 10,
  };

  response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
  for await (const item of parts) {
    if (response.destroyed) return;
    const part = typeof item === "string" ? { text: item } : item;
    if (part.reasoning) sendDelta({ reasoning_content: part.reasoning });
    if (part.text) sendDelta({ content: part.text });
    for (const [name, args] of part.calls ?? []) {
      // Ids repeat from one reply to the next, as those of some real endpoints do.
      const call = { index: calls, id: `call_${calls}`, type: "function" };
      sendDelta({ tool_calls: [{ ...call, function: { name, arguments: asText(args) } }] });
      calls++;
    }
    if (part.raw) response.write(part.raw);
    if (part.cut) return void response.socket?.end();
    finish = part.finish ?? finish;
    usage = part.usage ?? usage;
  }
  finish ??= calls > 0 ? "tool_calls" : "stop";
  send({ choices: [{ index: 0, delta: {}, finish_reason: finish }] });
  send({
    choices: [],
    usage: {
      prompt_tokens: usage.inputTokens,
      completion_tokens: usage.outputTokens,
      prompt_tokens_details: usage.cache,
    },
  });
  response.end("data: [DONE]\n\n");
}
