import { setTimeout as sleep } from "node:timers/promises";
import type { TestServer } from "@/e2e/support/server";
import type { MessagePage } from "@/lib/domain/message";
import type { Child, Session } from "@/lib/domain/session";
import type { StoredSession } from "./checks";

const PATIENCE_MS = 300_000;

/** Resumes the chats that were left stopped, so that they read their notices, until all rest. */
export async function finishWork(server: TestServer, chatIds: string[]): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  let unfinished = chatIds;
  while (unfinished.length > 0) {
    if (Date.now() > deadline) throw new Error(`These chats never rest: ${unfinished.join(", ")}`);
    const left: string[] = [];
    for (const id of unfinished) {
      const { status, busy } = await server.json<Session>(`/api/sessions/${id}`);
      if (status === "paused") await server.json(`/api/sessions/${id}/resume`, { body: {} });
      if (status === "paused" || busy) left.push(id);
    }
    unfinished = left;
    await sleep(1_000);
  }
}

/** A session and all its local descendants. */
export async function readTree(
  server: TestServer,
  id: string,
  canRead = true,
): Promise<StoredSession[]> {
  const path = `/api/sessions/${id}`;
  const { messages } = await server.json<MessagePage>(`${path}/messages?view=all&limit=1000`);
  const { children } = await server.json<{ children: Child[] }>(`${path}/children`);
  const subtrees = await Promise.all(
    children
      .filter(({ mode }) => mode === "local")
      .map((child) => readTree(server, child.id, child.stopReason === "completed")),
  );
  return [{ id, canRead, messages, children }, ...subtrees.flat()];
}
