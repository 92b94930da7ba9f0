import {
  toHttpRequest,
  type AnswerOf,
  type AnyInput,
  type Endpoint,
  type InputOf,
  type JsonEndpoint,
} from "@/lib/api-client/endpoint";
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
  async function attempt(endpoint: Endpoint, input: AnyInput): Promise<Response | null> {
    const info = await folder.readServerInfo();
    if (!info) return null;
    publicUrl = info.publicUrl;
    const hung = new AbortController();
    const timer = setTimeout(() => hung.abort(), SERVER_WAIT_SECONDS * 1000);
    try {
      const { url, method, headers, body } = toHttpRequest(endpoint, input);
      const response = await fetch(info.localUrl + url, {
        method,
        body,
        headers: { ...headers, authorization: `Bearer ${info.token}` },
        signal: hung.signal,
      });
      // An answer that breaks off is no answer. Only a stream is handed on unread.
      if (!endpoint.endsWith("/events")) await response.clone().arrayBuffer();
      return response.status === 401 || response.status === 503 ? null : response;
    } catch {
      return null;
    } finally {
      clearTimeout(timer);
    }
  }

  async function send(endpoint: Endpoint, input: AnyInput): Promise<Response> {
    const response = await retryUntilDeadline(() => attempt(endpoint, input), onWaiting);
    if (!response) {
      const lost = `Lost the server, and it was not back within ${SERVER_WAIT_SECONDS} s.`;
      throw new Problem(503, `${lost} Work that it accepted goes on when it is.`);
    }
    if (response.ok) return response;
    throw new Problem(response.status, ((await response.json()) as ProblemDocument).detail);
  }

  function request<Name extends JsonEndpoint>(
    endpoint: Name,
    input: InputOf<Name>,
  ): Promise<AnswerOf<Name>>;
  async function request(endpoint: Endpoint, input: AnyInput): Promise<unknown> {
    const response = await send(endpoint, input);
    if (response.status === 204) return undefined;
    const answer: unknown = await response.json();
    return answer;
  }

  return {
    // The ids here and in `send` make it harmless to ask again when only the answer was lost.
    create: (chat) => request("POST /sessions", { body: { ...chat, promptId: newId() } }),
    check: ({ source }) => request("POST /recipes/check", { body: new Blob([source]) }),
    send: (id, text) =>
      request("POST /sessions/{id}/messages", { params: { id }, body: { text, id: newId() } }),
    async watch(id) {
      const { body } = await send("GET /sessions/{id}/events", { params: { id } });
      return required(body, "an event stream has a body");
    },
    messages: (id) => request("GET /sessions/{id}/messages", { params: { id } }),
    children: (id) => request("GET /sessions/{id}/children", { params: { id } }),
    answer: (id, askId, body) =>
      request("POST /sessions/{id}/asks/{askId}", { params: { id, askId }, body }),
    stopAll: (id) =>
      request("POST /sessions/{id}/stop", { params: { id }, body: { scope: "tree" } }),
    remove: (id) => request("DELETE /sessions/{id}", { params: { id } }),
    linkTo: (id) => `${publicUrl}/s/${id}`,
    close: async () => {},
  };
}
