import { once } from "node:events";
import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import type { Protocol } from "@/lib/domain/models";
import { MAX_CALL_MS, MAX_SILENCE_MS } from "@/lib/models/exchange";
import { site } from "../site";
import { call, failureOf, manualClock, PROFILE, serve } from "./support";
import { sse, VENDORS, type Speech } from "./vendors";

const LONG = "x".repeat(50_000);

/** Sends `opening`, and then `again` for as long as anyone reads. */
async function callEndless(protocol: Protocol, opening: string, again: string) {
  const { server, url } = await site((_, response) => {
    response.write(opening);
    const chunk = again.repeat(Math.ceil(LONG.length / again.length));
    new Readable({
      read() {
        this.push(chunk);
      },
    }).pipe(response);
  });
  const hungUp = once(server, "request").then(([, response]) => once(response, "close"));
  const profile = { ...PROFILE, model: `test/${VENDORS[protocol].modelId}` };
  const failure = await failureOf(call(url, { protocol, profile }));
  await hungUp;
  return failure;
}

describe.each(Object.keys(VENDORS) as Protocol[])("over %s, a stream without end", (protocol) => {
  /** The stream up to the frame that holds the long text, and that frame. */
  function around(speech: Speech): [string, string] {
    const frames = VENDORS[protocol].frames(speech).map((frame) => sse([frame]));
    const at = frames.findIndex((frame) => frame.includes(LONG));
    return [frames.slice(0, at).join(""), frames[at]!];
  }
  const [opening, words] = around({ text: `So ${LONG}` });

  test.each([
    ["text", opening, words],
    ["reasoning", ...around({ reasoning: `So ${LONG}` })],
    ["arguments", ...around({ calls: [["look", { at: LONG }]] })],
    ["empty chunks", opening, words.replace(LONG, "")],
    ["keep-alives", opening, VENDORS[protocol].keepAlive],
    ["comments", opening, ":\n"],
    ["blank lines", opening, "\n"],
    ["one line", `${opening}data: `, "x"],
    ["one event", opening, "data: x\n"],
  ])("in %s is cut off for good", async (_, start, again) => {
    const failure = await callEndless(protocol, start, again);
    expect(failure.message).toContain("was cut off");
    expect(failure.retry).toBeUndefined();
  });
});

test("a reply that trickles on, and so is never silent, is cut off after two hours", async () => {
  const clock = manualClock();
  const model = await serve(async function* () {
    for (;;) yield await sleep(1, "and ");
  });
  const listener = () => void setImmediate(() => clock.advance(MAX_SILENCE_MS / 20));
  const failure = await failureOf(call(model.baseUrl, { clock, listener }));
  expect(failure.message).toContain("took over 2 hours");
  expect(failure.retry).toBeUndefined();
  expect(clock.now()).toBeGreaterThanOrEqual(MAX_CALL_MS);
});
