import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { errorMessage } from "@/lib/util/problem";
import type { Heard, Reply } from "./script";
import type { Wire } from "./wire";
import { anthropic } from "./wires/anthropic";
import { chatCompletions } from "./wires/chat-completions";
import { google } from "./wires/google";
import { responses } from "./wires/responses";

const WIRES: Wire<unknown>[] = [chatCompletions, anthropic, responses, google];

interface MockModel {
  replyTo(heard: Heard, body: string): Reply;
  chunkGapMs: number;
  /** What a `GET` answers with. */
  tally?: object;
}

/** Serves one model in all four protocols, on loopback. */
export async function serveWires(model: MockModel): Promise<{ baseUrl: string; server: Server }> {
  const server = createServer({ keepAliveTimeout: 300_000 }, (request, response) => {
    answer(model, request, response).catch((error: unknown) => {
      response.writeHead(400).end(JSON.stringify({ error: { message: errorMessage(error) } }));
    });
  });
  await once(server.listen({ host: "127.0.0.1", port: 0, backlog: 4_096 }), "listening");
  return { baseUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`, server };
}

async function answer(
  model: MockModel,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  if (request.method === "GET") return void response.end(JSON.stringify(model.tally));
  const wire = WIRES.find(({ path }) => path.test(request.url!))!;
  const body = await readText(request);
  const reply = model.replyTo(wire.read(JSON.parse(body)), body);
  const frames = wire.write(reply, randomUUID());
  const send = (frame: object | string): boolean =>
    response.write(`data: ${typeof frame === "string" ? frame : JSON.stringify(frame)}\n\n`);

  if (reply.delayMs) await sleep(reply.delayMs);
  response.writeHead(200, { "content-type": "text/event-stream" });
  frames.opening.forEach(send);
  for (const text of reply.chunks) {
    await sleep(model.chunkGapMs);
    send(frames.chunk(text));
  }
  frames.closing.forEach(send);
  response.end();
}
