// The model of the fan-out, in all four protocols. `GET` answers with what it has served.
import { randomUUID } from "node:crypto";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "@/lib/domain/problem";
import { CHUNK_GAP_MS, replyTo, type Tally } from "../workload/script";
import type { Wire } from "../workload/wire";
import { anthropic } from "../workload/wires/anthropic";
import { chatCompletions } from "../workload/wires/chat-completions";
import { google } from "../workload/wires/google";
import { responses } from "../workload/wires/responses";

const WIRES: Wire<unknown>[] = [chatCompletions, anthropic, responses, google];

const tally: Tally = { calls: [], results: 0 };

async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
  if (request.method === "GET") return void response.end(JSON.stringify(tally));
  const wire = WIRES.find(({ path }) => path.test(request.url!))!;
  const reply = replyTo(wire.read(await json(request)), tally);
  const frames = wire.write(reply, randomUUID());
  const send = (frame: object | string): boolean =>
    response.write(`data: ${typeof frame === "string" ? frame : JSON.stringify(frame)}\n\n`);

  response.writeHead(200, { "content-type": "text/event-stream" });
  frames.opening.forEach(send);
  for (const text of reply.chunks) {
    await sleep(CHUNK_GAP_MS);
    send(frames.chunk(text));
  }
  frames.closing.forEach(send);
  response.end();
}

const server = createServer({ keepAliveTimeout: 300_000 }, (request, response) => {
  answer(request, response).catch((error: unknown) => {
    response.writeHead(400).end(JSON.stringify({ error: { message: messageOf(error) } }));
  });
});
server.listen({ host: "127.0.0.1", port: 0, backlog: 4_096 }, () => {
  console.log(`http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`);
});
