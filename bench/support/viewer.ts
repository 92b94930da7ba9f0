import { once } from "node:events";
import { get, type IncomingMessage } from "node:http";
import { createParser } from "eventsource-parser";
import { API_KEY, type TestServer } from "@/e2e/support/server";
import type { LiveEvent } from "@/lib/domain/events";
import { check } from "./check";

export interface Viewer {
  /** Whether the server has not ended its stream. */
  isConnected(): boolean;
  /** Returns whether these words have arrived since. */
  lookFor(words: string): () => boolean;
  close(): void;
}

/** Reads a session's events. Without `onEvent` it leaves them unparsed, which spares the CPU. */
export async function watch(
  server: TestServer,
  id: string,
  onEvent?: (event: LiveEvent) => void,
): Promise<Viewer> {
  const headers = { authorization: `Bearer ${API_KEY}` };
  const request = get(`${server.url}/api/sessions/${id}/events`, { headers });
  const [response] = (await once(request, "response")) as [IncomingMessage];
  check("The status of the event stream", response.statusCode, 200);
  response.setEncoding("utf8").resume();
  if (onEvent) {
    const parser = createParser({ onEvent: ({ data }) => onEvent(JSON.parse(data) as LiveEvent) });
    response.on("data", (text: string) => parser.feed(text));
  }
  return {
    isConnected: () => !response.closed,
    lookFor(words) {
      let latest = "";
      response.on("data", (text: string) => {
        if (!latest.includes(words)) latest = latest.slice(-words.length) + text;
      });
      return () => latest.includes(words);
    },
    close: () => request.destroy(),
  };
}
