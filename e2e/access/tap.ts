import type { TestServer } from "../support/server";

export type Tap = Awaited<ReturnType<typeof tap>>;

/** Keeps all the text of one answer as it arrives, headers included. A stream stays open. */
export async function tap(server: TestServer, path: string, headers: Record<string, string> = {}) {
  const response = await server.request(path, { headers });
  const heard = {
    method: "GET",
    path,
    status: response.status,
    type: response.headers.get("content-type"),
    body: "",
    get text(): string {
      return JSON.stringify([...response.headers]) + heard.body;
    },
    open: true,
  };
  const isStream = heard.type?.startsWith("text/event-stream");
  const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
  const readOn = async () => {
    const { done, value = "" } = await reader.read().catch(() => ({ done: true, value: "" }));
    heard.body += value;
    heard.open = !done;
  };
  const readAll = async () => {
    while (heard.open) await readOn();
  };
  if (!isStream) await readAll();
  else {
    while (heard.open && !heard.body.includes("\n\n")) await readOn();
    void readAll();
  }
  return heard;
}
