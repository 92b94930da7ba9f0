import { once } from "node:events";
import { get, type IncomingMessage } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { API_KEY, type TestServer } from "@/e2e/support/server";
import type { Session } from "@/lib/domain/session";
import { MAX_STALL_MS } from "@/lib/platform/node/http/stalled-readers";
import { check } from "../../support/check";
import { watch } from "../../support/viewer";

const VIEWERS = 20;
/** More than the system's buffers and the server's backlog hold together. */
const MESSAGES = 60;
const CHATS = 8_000;

/**
 * Opens streams of a chat, of a link to it and of the sidebar, reads none, and fills them. Resolves
 * to a function that checks, once the time is up, that the server has dropped them and no other.
 */
export async function stallViewers(server: TestServer): Promise<() => Promise<void>> {
  const { id } = await server.json<Session>("/api/sessions", { body: { answers: "mentioned" } });
  const chat = `/api/sessions/${id}`;
  const link = await server.json<{ token: string }>(`${chat}/shares`, {
    body: { audience: "public" },
  });
  const keen = await watch(server, id);
  const unread: IncomingMessage[] = [];
  for (const [path, key] of [
    [chat, API_KEY],
    [chat, link.token],
    ["/api", API_KEY],
  ]) {
    for (let count = 0; count < VIEWERS; count++) {
      const request = get(`${server.url}${path}/events`, {
        headers: { authorization: `Bearer ${key}` },
      });
      const [response] = (await once(request, "response")) as [IncomingMessage];
      check("The status of a stream", response.statusCode, 200);
      unread.push(response.on("error", () => {}));
    }
  }
  for (let sent = 0; sent < MESSAGES; sent++) {
    await server.json(`${chat}/messages`, { body: { text: "x".repeat(250_000) } });
  }
  const newChat = (): Promise<unknown> =>
    server.json("/api/sessions", { body: { title: "織".repeat(200) } });
  for (let made = 0; made < CHATS; made += 50)
    await Promise.all(Array.from({ length: 50 }, newChat));
  const timeIsUp = sleep(2 * MAX_STALL_MS + 5_000);

  return async () => {
    await timeIsUp;
    const closings = unread.map(
      (response) => new Promise((closed) => response.resume().on("close", closed)),
    );
    await Promise.race([Promise.all(closings), sleep(20_000)]);
    // One that the server had only stopped adding to would now be read to a proper end.
    const dropped = unread.filter(({ closed, complete }) => closed && !complete);
    check("Streams that nobody read and were dropped", dropped.length, unread.length);
    check("Whether a viewer who reads is still connected", keen.isConnected(), true);
    keen.close();
  };
}
