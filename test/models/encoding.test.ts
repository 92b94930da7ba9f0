import { expect, test } from "vitest";
import type { ModelMessage } from "@/lib/models/model";
import { call, delta, DONE, exchangeOf, KEY, PROFILE, read, serve, user } from "./support";

/** What a strict endpoint receives, and accepts. */
async function sent(messages: ModelMessage[], profile = PROFILE) {
  const model = await serve(() => "Fine.");
  await call(model.baseUrl, { messages, profile });
  return model.requests[0]!;
}

const LOOK = { name: "look", arguments: '{"at": 1}' };
const OTHER_MODEL = { ...PROFILE, model: "test/other" };

test("a request holds the key, the model's id, the tools and the conversation", async () => {
  const task: ModelMessage = {
    role: "user",
    parts: [
      { type: "text", text: "Look." },
      { type: "context", text: "You have a parent." },
    ],
  };
  const request = await sent([task, ...exchangeOf({ calls: [LOOK] })]);
  expect(request.headers.authorization).toBe(`Bearer ${KEY}`);
  expect(request.body).toEqual({
    model: "vendor/model",
    stream: true,
    stream_options: { include_usage: true },
    tools: [{ type: "function", function: PROFILE.tools[0] }],
    messages: [
      { role: "system", content: "Be brief." },
      { role: "user", content: "Look.\n\nYou have a parent." },
      {
        role: "assistant",
        content: null,
        tool_calls: [{ id: "own0", type: "function", function: LOOK }],
      },
      { role: "tool", tool_call_id: "own0", content: "Done." },
    ],
  });
});

test("each request extends the last byte for byte, also when rebuilt from storage", async () => {
  const messages = [user("One"), ...exchangeOf({ text: "Two", calls: [LOOK] })];
  const first = (await sent(messages)).raw;
  const longer = [...messages, user("Three")];
  const second = (await sent(longer)).raw;
  expect(second).toBe(`${first.slice(0, -2)},{"role":"user","content":"Three"}]}`);
  expect((await sent(structuredClone(longer), structuredClone(PROFILE))).raw).toBe(second);
});

test("broken calls are replayed in a form that strict endpoints accept", async () => {
  const calls = [
    { name: "no such<tool>", arguments: '{"at": ' },
    { name: "", arguments: "[1]" },
  ];
  const request = await sent([user("Go"), ...exchangeOf({ calls })]);
  expect(request.messages[2]!.tool_calls!.map((one) => one.function)).toEqual([
    { name: "no_such_tool_", arguments: JSON.stringify({ invalid_arguments: '{"at": ' }) },
    { name: "unnamed", arguments: JSON.stringify({ invalid_arguments: "[1]" }) },
  ]);
});

test("any text is sent whole, but for half a surrogate pair, which is replaced", async () => {
  const request = await sent([user("A\0😀\ud83d")]);
  expect(request.lastUser).toBe("A\0😀\ufffd");
});

test("reasoning_content goes back with its calls, only to the model that sent it", async () => {
  const calls = delta({ tool_calls: [{ function: LOOK }] });
  const reply = await read(delta({ reasoning_content: "Hm." }) + calls + DONE);
  const history = [user("Go"), ...exchangeOf(reply)];
  expect((await sent(history)).messages[2]!.reasoning_content).toBe("Hm.");
  expect((await sent(history, OTHER_MODEL)).raw).not.toContain("Hm.");
});

test("reasoning that came under another name goes back under that name", async () => {
  const reply = await read(delta({ reasoning: "Hm.", tool_calls: [{ function: LOOK }] }) + DONE);
  expect(reply.reasoning).toBe("Hm.");
  expect((await sent([user("Go"), ...exchangeOf(reply)])).raw).toContain('"reasoning":"Hm."');
});

test("a thought signature goes back unchanged, only to the model that signed it", async () => {
  const extra_content = { google: { thought_signature: "c2lnbmVk" } };
  const reply = await read(delta({ tool_calls: [{ function: LOOK, extra_content }] }) + DONE);
  const history = [user("Go"), ...exchangeOf(reply)];
  expect((await sent(history)).messages[2]!.tool_calls![0]!.extra_content).toEqual(extra_content);
  expect((await sent(history, OTHER_MODEL)).raw).not.toContain("extra_content");
});

test("opaque data that nests too deeply is dropped, so that the chat stays usable", async () => {
  const extra_content = JSON.parse("[".repeat(100) + "]".repeat(100));
  const reply = await read(delta({ tool_calls: [{ function: LOOK, extra_content }] }) + DONE);
  expect(reply.calls).toEqual([LOOK]);
});
