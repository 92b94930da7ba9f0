import { onTestFinished } from "vitest";
import type { LiveEvent } from "@/lib/domain/events";

/** Read straight from the engine, each chunk of a stream is one whole event. */
export function eventIn(frame: Uint8Array) {
  return JSON.parse(new TextDecoder().decode(frame).slice("data:".length)) as LiveEvent;
}

/** Without heartbeats, whose place among the others depends on the speed of the machine. */
export async function* eventsOf(stream: ReadableStream<Uint8Array>) {
  for await (const frame of stream) {
    const event = eventIn(frame);
    if (event.type !== "heartbeat") yield event;
  }
}

/** Collects a stream's events until the test ends, or `leave` is called. */
export function listenTo(stream: ReadableStream<Uint8Array>) {
  const events: any[] = [];
  const reader = stream.getReader();
  void (async () => {
    for (let frame = await reader.read(); !frame.done; frame = await reader.read()) {
      events.push(eventIn(frame.value));
    }
  })();
  const leave = () => reader.cancel();
  onTestFinished(leave);
  return { events, leave, ofType: (type: string) => events.filter((one) => one.type === type) };
}
