import type { DataFolder } from "@/lib/platform/node/storage/data-folder";
import { required } from "@/lib/util/assert";
import { newId } from "@/lib/util/ids";
import { Problem, type ProblemDocument } from "@/lib/util/problem";
import type { ChatBackend } from "./chat-backend";
import { retryUntilDeadline, SERVER_WAIT_SECONDS } from "./retry";

/** Chats on the server that owns the data folder. It is found anew for each request. */
export function serverBackend(folder: DataFolder, onWaiting: () => void): ChatBackend {
  let publicUrl: string | null = null;

  /** Null if no server answers, or one that is stopping, or not the one that wrote server.json. */
  async function attempt(
    method: string,
    path: string,
    body?: object | string,
  ): Promise<Response | null> {
    const info = await folder.readServerInfo();
    if (!info) return null;
    publicUrl = info.publicUrl;
    const hung = new AbortController();
    const timer = setTimeout(() => hung.abort(), SERVER_WAIT_SECONDS * 1000);
    try {
      const response = await fetch(`${info.localUrl}/api${path}`, {
        method,
        headers: { authorization: `Bearer ${info.token}`, "content-type": "application/json" },
        body: typeof body === "string" ? body : JSON.stringify(body),
        signal: hung.signal,
      });
      // An answer that breaks off is no answer. Only a stream is handed on unread.
      if (!path.endsWith("/events")) await response.clone().arrayBuffer();
      return response.status === 401 || response.status === 503 ? null : response;
    } catch {
      return null;
    } finally {
      clearTimeout(timer);
    }
  }

  async function request(...asked: Parameters<typeof attempt>): Promise<Response> {
    const response = await retryUntilDeadline(() => attempt(...asked), onWaiting);
    if (!response) {
      const lost = `Lost the server, and it was not back within ${SERVER_WAIT_SECONDS} s.`;
      throw new Problem(503, `${lost} Work that it accepted goes on when it is.`);
    }
    if (response.ok) return response;
    throw new Problem(response.status, ((await response.json()) as ProblemDocument).detail);
  }

  async function json<Answer>(...asked: Parameters<typeof attempt>): Promise<Answer> {
    return (await (await request(...asked)).json()) as Answer;
  }

  return {
    // The ids here and in `send` make it harmless to ask again when only the answer was lost.
    create: (chat) => json("POST", "/sessions", { ...chat, promptId: newId() }),
    check: ({ source }) => json("POST", "/recipes/check", source),
    send: (id, text) => json("POST", `/sessions/${id}/messages`, { text, id: newId() }),
    watch: async (id) => {
      const { body } = await request("GET", `/sessions/${id}/events`);
      return required(body, "an event stream has a body");
    },
    messages: (id) => json("GET", `/sessions/${id}/messages`),
    children: (id) => json("GET", `/sessions/${id}/children`),
    answer: (id, askId, answer) => request("POST", `/sessions/${id}/asks/${askId}`, answer),
    stopAll: (id) => json("POST", `/sessions/${id}/stop`, { scope: "tree" }),
    remove: (id) => request("DELETE", `/sessions/${id}`),
    linkTo: (id) => `${publicUrl}/s/${id}`,
    close: async () => {},
  };
}
