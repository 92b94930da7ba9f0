import type { ServerResponse } from "node:http";
import { expect, onTestFinished, test, vi } from "vitest";
import { followEvents, STREAM_IDLE_TIMEOUT_MS, httpStream } from "@/lib/api-client/follow-events";
import { site } from "../site";

type Answer = (response: ServerResponse) => void;

const frame = (type: string) => `data: ${JSON.stringify({ type })}\n\n`;
const status =
  (code: number): Answer =>
  (response) =>
    response.writeHead(code).end();

/** Gives each connection the next answer, and reports all that the listener heard. */
async function follow(answers: Answer[], onHeard = (_what: string) => {}) {
  const { url } = await site((_request, response) => answers.shift()!(response));
  const heard: string[] = [];
  const hear = (what: string) => {
    heard.push(what);
    onHeard(what);
  };
  await followEvents(
    httpStream(url),
    { onEvent: ({ type }) => hear(type), onDrop: () => hear("drop"), onEnd: hear },
    new AbortController().signal,
  );
  return heard;
}

test("it connects again after an HTTP error, a broken connection and a plain end", async () => {
  const heard = await follow([
    status(502),
    (response) => response.destroy(),
    (response) => response.end(frame("snapshot")),
    (response) => response.end(frame("snapshot") + frame("deleted")),
  ]);
  expect(heard).toEqual(["drop", "drop", "snapshot", "drop", "snapshot", "deleted"]);
});

test("it tells a lost sign-in from a missing session, and tries neither again", async () => {
  expect(await follow([status(401)])).toEqual(["signed-out"]);
  expect(await follow([status(404)])).toEqual(["missing"]);
});

test("it gives up a stream that has gone silent", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const heard = await follow(
    [(response) => response.write(frame("snapshot")), status(404)],
    (what) => {
      if (what === "snapshot") vi.advanceTimersByTime(STREAM_IDLE_TIMEOUT_MS);
      if (what === "drop") vi.useRealTimers();
    },
  );
  expect(heard).toEqual(["snapshot", "drop", "missing"]);
});

test("an error from opening the stream reaches the caller", async () => {
  const listener = { onEvent: vi.fn(), onDrop: vi.fn(), onEnd: vi.fn() };
  const open = () => Promise.reject(new Error("Lost the server."));
  await expect(followEvents(open, listener, new AbortController().signal)).rejects.toThrow("Lost");
  expect(listener.onDrop).not.toHaveBeenCalled();
});

test("aborting cancels a source that ignores the signal, and no later event is heard", async () => {
  const following = new AbortController();
  const cancel = vi.fn();
  const bytes = new TextEncoder().encode(frame("snapshot") + frame("update"));
  const source = new ReadableStream({ start: (stream) => stream.enqueue(bytes), cancel });
  const listener = { onEvent: vi.fn(() => following.abort()), onDrop: vi.fn(), onEnd: vi.fn() };
  await followEvents(async () => source, listener, following.signal);
  expect(listener.onEvent.mock.calls).toEqual([[{ type: "snapshot" }]]);
  expect(cancel).toHaveBeenCalledOnce();
});
