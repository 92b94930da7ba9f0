import { setTimeout as sleep } from "node:timers/promises";
import type { Script } from "@/e2e/support/model";
import type { TestServer } from "@/e2e/support/server";
import type { Session } from "@/lib/domain/session";

const TOKEN_MS = 5;

/** A model that never finishes its reply. */
export const endlessReply: Script = async function* () {
  for (;;) yield await sleep(TOKEN_MS, "a ");
};

export interface LiveStream {
  /** Runs `work`, and answers with the longest wait for an event that overlapped it. */
  longestGapDuring(work: () => Promise<unknown>): Promise<number>;
  close(): Promise<void>;
}

/** Watches a chat of its own, on a server whose model is `endlessReply`. */
export async function watchLiveStream(server: TestServer): Promise<LiveStream> {
  const { id } = await server.json<Session>("/api/sessions", { body: { title: "Live" } });
  await server.json(`/api/sessions/${id}/messages`, { body: { text: "Keep talking." } });
  const reader = (await server.api(`/api/sessions/${id}/events`)).body!.getReader();

  async function nextEventAt(): Promise<number> {
    if ((await reader.read()).done) throw new Error("The live stream has ended.");
    return performance.now();
  }

  return {
    async longestGapDuring(work) {
      let last = await nextEventAt();
      let longest = 0;
      const progress = { isDone: false };
      async function listen(): Promise<void> {
        while (!progress.isDone) {
          const now = await nextEventAt();
          longest = Math.max(longest, now - last);
          last = now;
        }
      }
      await Promise.all([listen(), work().finally(() => (progress.isDone = true))]);
      return longest;
    },
    async close() {
      await reader.cancel();
      await server.api(`/api/sessions/${id}`, { method: "DELETE" });
    },
  };
}
