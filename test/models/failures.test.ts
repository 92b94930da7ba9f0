import { describe, expect, test } from "vitest";
import { gate, type HttpReply } from "@/e2e/support/model";
import { MAX_REPLY_CHARS } from "@/lib/domain/limits";
import { MAX_SILENCE_MS } from "@/lib/models/exchange";
import type { ModelTransport } from "@/lib/models/transport";
import { call, delta, DONE, failureOf, frame, KEY, manualClock, read, serve } from "./support";

async function refusedWith(reply: HttpReply, options = {}) {
  const model = await serve(() => reply);
  return failureOf(call(model.baseUrl, options));
}

const saying = (message: string, more = {}) => ({ error: { message, ...more } });

test.each([
  [401, saying("Bad key"), /refused the API key.*Check the key.*It said: Bad key/, false],
  [400, [saying("Please pass a valid API key")], /refused the API key/, false],
  [403, saying("Not in your region"), /denied access.*Not in your region/, false],
  [404, saying('model "x" not found, try pulling it first'), /does not know this model/, false],
  [404, "<html>Model page not found</html>", /nothing at this path.*\/v1\.$/, false],
  [422, { detail: [{ msg: "Field required" }] }, /HTTP 422\)\. It said: Field required/, false],
  [429, saying("Quota", { code: "insufficient_quota" }), /no credit/, false],
  [429, saying("Slow down"), /limiting requests/, true],
  [408, "", /HTTP 408/, true],
  [503, "Over\x1b\n  loaded", /HTTP 503.*It said: Over loaded$/, true],
])("HTTP %i with %j names its cause", async (status, body, words, mayRetry) => {
  const error = await refusedWith({ status, body });
  expect(error.message).toMatch(words);
  expect(error.retry !== undefined).toBe(mayRetry);
});

test.each([
  [401, saying("Bad key"), true],
  [400, [saying("Please pass a valid API key")], true],
  [402, saying("Pay first"), true],
  [403, saying("Not in your region"), true],
  [429, saying("Quota", { code: "insufficient_quota" }), true],
  [429, saying("Slow down"), false],
  [404, saying('model "x" not found'), false],
  [503, "Overloaded", false],
])("whether HTTP %i with %j needs a person: %s", async (status, body, needsPerson) => {
  expect(await refusedWith({ status, body })).toMatchObject({ needsPerson });
});

test.each([
  [{ "retry-after": "2" }, 2_000],
  [{ "retry-after": "86400" }, 86_400_000],
  [{ "retry-after": new Date(5_000).toUTCString(), date: "" }, 5_000],
  [{ "retry-after": new Date(65_000).toUTCString(), date: new Date(60_000).toUTCString() }, 5_000],
  [{ "retry-after": "1", "retry-after-ms": "250" }, 250],
  [{ "retry-after": "soon" }, undefined],
])("the wait in %j is passed on", async (headers, afterMs) => {
  const error = await refusedWith({ status: 429, headers }, { clock: manualClock() });
  expect(error.retry).toEqual({ afterMs, isRateLimit: true });
});

test("a missing key is told from a wrong one, and none is sent", async () => {
  const model = await serve(() => ({ status: 401 }));
  const error = await failureOf(call(model.baseUrl, { apiKey: "" }));
  expect(error.message).toContain("needs an API key");
  expect(model.requests[0]!.headers).not.toHaveProperty("authorization");
});

test.each([
  ["a refusal", { status: 401, body: saying(`Bad header "Bearer ${KEY}".`) }],
  ["a refusal, in part", { status: 401, body: `Bad key ${KEY.slice(0, -4)}...` }],
  ["an error frame", { status: 200, body: frame(saying(`key=${KEY}`)) }],
  ["a foreign answer", { status: 200, body: { authorization: KEY } }],
])("a key that is echoed in %s is hidden", async (_, reply) => {
  const { message } = await refusedWith(reply);
  expect(message).toContain("[hidden]");
  expect(message).not.toContain(KEY.slice(8, 20));
});

test("a redirect is not followed", async () => {
  const elsewhere = await serve(() => "Hello");
  const headers = { location: `${elsewhere.baseUrl}/chat/completions` };
  expect((await refusedWith({ status: 307, headers })).message).toContain("redirects");
  expect(elsewhere.requests).toEqual([]);
});

test("an endless refusal is cut short", async () => {
  const error = await refusedWith({ status: 500, body: "word ".repeat(1_000_000) });
  expect(error.message.length).toBeLessThan(700);
});

describe("a wrong address says what to fix", () => {
  test("when it lacks /v1", async () => {
    const model = await serve(() => "Hello");
    const error = await failureOf(call(model.baseUrl.replace("/v1", "")));
    expect(error.message).toContain("most end in /v1");
  });

  test.each([
    ["\n<!doctype html><title>Sign in</title>", "a web page"],
    ["The server is running", "something other than a reply"],
    [{ status: "ok" }, "something other than a reply"],
  ])("when it serves %j", async (body, words) => {
    const error = await failureOf(read(body));
    expect(error.message).toContain(words);
    expect(error.retry).toBeUndefined();
  });

  test("when nothing listens there", async () => {
    const model = await serve(() => "Hello");
    await model.close();
    const error = await failureOf(call(model.baseUrl));
    expect(error).toMatchObject({ message: expect.stringContaining("refused the"), retry: {} });
  });

  test("when it says https and the server speaks plain HTTP", async () => {
    const model = await serve(() => "Hello");
    const error = await failureOf(call(model.baseUrl.replace("http:", "https:")));
    expect(error.message).toContain("should start with http://");
  });

  test.each([
    ["ENOTFOUND", "Check the host name"],
    ["DEPTH_ZERO_SELF_SIGNED_CERT", "NODE_EXTRA_CA_CERTS"],
    ["UND_ERR_CONNECT_TIMEOUT", "could not be reached"],
  ])("when the system reports %s", async (code, words) => {
    const transport: ModelTransport = (_, receiver) => {
      receiver.onFailure(Object.assign(new Error("failed"), { code }));
      return () => {};
    };
    const error = await failureOf(call("https://models.invalid/v1", { transport }));
    expect(error.message).toContain(words);
  });
});

describe("half a reply fails the attempt, which may be retried", () => {
  const half = delta({ content: "So", tool_calls: [{ function: { name: "a", arguments: "{" } }] });
  const overloaded = { type: "error", error: { type: "overloaded_error", message: "Busy" } };

  test.each([
    ["at an OpenAI error frame", half + frame(saying("Busy")) + DONE, "It said: Busy"],
    ["at an Anthropic error frame", `${half}event: error\n${frame(overloaded)}`, "It said: Busy"],
    ["at the finish reason `error`", half + delta({}, "error") + DONE, "broke off"],
    ["at a broken frame", `${half}data: {"choi\n\n${DONE}`, "broke off"],
    ["when the body ends early", half, "broke off"],
    ["when no frame holds a choice", frame({ choices: [] }) + DONE, "broke off"],
    ["when the body is empty", "", "broke off"],
    ["when a whole answer ends early", '{"choices":[{"mess', "broke off"],
  ])("%s", async (_, body, words) => {
    const error = await failureOf(read(body));
    expect(error.message).toContain(words);
    expect(error.retry).toEqual({});
  });

  test("when the connection drops", async () => {
    const model = await serve(() => ({ raw: half, cut: true }));
    const error = await failureOf(call(model.baseUrl));
    expect(error).toMatchObject({ message: expect.stringContaining("dropped"), retry: {} });
  });
});

test("an error frame that blames the request is not retried", async () => {
  const error = await failureOf(read(frame(saying("Too long", { code: 400 }))));
  expect(error.message).toContain("Too long");
  expect(error.retry).toBeUndefined();
});

test.each([
  ["text", delta({ content: "x".repeat(50_000) })],
  ["arguments", delta({ tool_calls: [{ function: { arguments: "x".repeat(50_000) } }] })],
  ["one line", `data: ${"x".repeat(500_000)}`],
  ["one document", `{"a":"${"x".repeat(500_000)}`],
])("a reply without end in %s is cut off", async (_, raw) => {
  const model = await serve(async function* () {
    for (let count = 0; count <= MAX_REPLY_CHARS / 50_000; count++) yield { raw };
    await gate().pass();
  });
  const error = await failureOf(call(model.baseUrl));
  expect(error.message).toContain("over 600,000 characters");
  expect(error.retry).toBeUndefined();
  await model.requests[0]!.closed;
});

test("a stream times out when its reply stops growing, and not before", async () => {
  const clock = manualClock();
  const [thinking, heard] = [gate(), gate()];
  const model = await serve(async function* () {
    await thinking.pass();
    yield "So";
    await gate().pass();
  });
  const failure = failureOf(call(model.baseUrl, { clock, listener: heard.open }));
  await thinking.reached;
  clock.advance(MAX_SILENCE_MS - 1);
  thinking.open();
  await heard.pass();
  clock.advance(MAX_SILENCE_MS - 1);
  expect(clock.timers.size).toBe(1);

  clock.advance(1);
  expect(await failure).toMatchObject({ message: expect.stringContaining("10 min"), retry: {} });
  await model.requests[0]!.closed;
});

test("an abort rejects at once, hangs up and leaves no timer", async () => {
  const clock = manualClock();
  const held = gate();
  const model = await serve(() => held.pass().then(() => "Late"));
  const stop = new AbortController();
  const reply = call(model.baseUrl, { clock, signal: stop.signal });
  await held.reached;
  stop.abort(new Error("Stopped"));
  await expect(reply).rejects.toThrow("Stopped");
  await model.requests[0]!.closed;
  expect(clock.timers.size).toBe(0);
});

test("a call that is aborted while it connects sends nothing", async () => {
  const model = await serve(() => "Hello");
  const stop = new AbortController();
  const reply = call(model.baseUrl, { signal: stop.signal });
  stop.abort(new Error("Stopped"));
  await expect(reply).rejects.toThrow("Stopped");
  await call(model.baseUrl);
  expect(model.requests).toHaveLength(1);
});
