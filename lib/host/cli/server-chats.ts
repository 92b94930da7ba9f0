import { setTimeout as delay } from "node:timers/promises";
import { Problem, type ProblemDocument } from "@/lib/domain/problem";
import { newId } from "../ids";
import type { DataFolder, ServerNote } from "../node/data-folder";
import type { Chats } from "./chats";

/** How long a server may take to come up, or to come back. */
const PATIENCE_MS = 30_000;
const RETRY_MS = 250;

/** Chats on the server that owns the data folder. It is found anew for each request. */
export function serverChats(folder: DataFolder, onWaiting: () => void): Chats {
  let lastSeen: ServerNote | null = null;

  /** Null if no server answers, or one that is stopping, or not the one that left the note. */
  async function attempt(method: string, path: string, body?: object): Promise<Response | null> {
    const note = await folder.readServerNote();
    if (!note) return null;
    const hung = new AbortController();
    const timer = setTimeout(() => hung.abort(), PATIENCE_MS);
    const response = await fetch(`${note.localUrl}/api/sessions${path}`, {
      method,
      headers: { authorization: `Bearer ${note.token}`, "content-type": "application/json" },
      body: JSON.stringify(body),
      signal: hung.signal,
    }).catch(() => null);
    clearTimeout(timer);
    if (!response || response.status === 401 || response.status === 503) return null;
    lastSeen = note;
    return response;
  }

  async function request(method: string, path: string, body?: object): Promise<Response> {
    const deadline = Date.now() + PATIENCE_MS;
    let response = await attempt(method, path, body);
    if (!response) onWaiting();
    while (!response) {
      if (Date.now() > deadline) throw gaveUp(lastSeen !== null);
      await delay(RETRY_MS);
      response = await attempt(method, path, body);
    }
    if (response.ok) return response;
    throw new Problem(response.status, ((await response.json()) as ProblemDocument).detail);
  }

  async function json<Answer>(...asked: Parameters<typeof request>): Promise<Answer> {
    return (await (await request(...asked)).json()) as Answer;
  }

  return {
    create: () => json("POST", "", {}),
    // The id makes it harmless to send again when only the answer was lost.
    send: (id, text) => json("POST", `/${id}/messages`, { text, id: newId() }),
    watch: async (id) => (await request("GET", `/${id}/events`)).body!,
    messages: (id) => json("GET", `/${id}/messages`),
    children: (id) => json("GET", `/${id}/children`),
    stopAll: (id) => json("POST", `/${id}/stop`, { scope: "tree" }),
    remove: (id) => request("DELETE", `/${id}`),
    linkTo: (id) => lastSeen && `${lastSeen.publicUrl}/s/${id}`,
    close: async () => {},
  };
}

function gaveUp(wasReached: boolean): Problem {
  const seconds = PATIENCE_MS / 1000;
  return new Problem(
    503,
    wasReached
      ? `Lost the server, and it was not back within ${seconds} s. The task goes on when it is.`
      : `Another Skein process owns this data, but no server answered within ${seconds} s.`,
  );
}
