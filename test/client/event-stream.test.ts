import type { ServerResponse } from "node:http";
import { expect, onTestFinished, test, vi } from "vitest";
import { followEvents, STREAM_IDLE_TIMEOUT_MS } from "@/lib/client/live/event-stream";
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
    url,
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
