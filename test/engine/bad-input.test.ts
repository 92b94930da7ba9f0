import { expect, test } from "vitest";
import { OPERATOR } from "@/lib/domain/principal";
import {
  call,
  delegate,
  done,
  hurried,
  hurriedTries,
  inTurn,
  problem,
  startSkein,
  tool,
} from "./harness";

test.each([
  ["an unknown tool", call("teleport"), /no tool named "teleport".*delegate/],
  ["arguments that are not JSON", call("delegate", '{"task": '), /not valid JSON/],
  ["arguments that are no object", call("delegate", "[1]"), /expected object/],
  ["a missing argument", call("delegate", { label: "A" }), /^task: /],
  ["an empty task", call("delegate", { task: " \n" }), /^task: must not be empty/],
  ["an unknown provider", delegate("A", { provider: "clone" }), /"clone".*spawn, fork/],
  ["an unknown model", delegate("A", { model: "nowhere/big" }), /"nowhere\/big"/],
  ["an unknown tool for a child", delegate("A", { tools: ["teleport"] }), /"teleport"/],
  ["an unknown child", call("agent_result", { id: "nobody" }), /no child with the id "nobody"/],
  ["a tool that throws", call("faulty"), /^Out of paper$/],
])("%s gets the model a clear error, and the turn goes on", async (_, reply, cause) => {
  const faulty = tool("faulty", () => Promise.reject(new Error("Out of paper")));
  const { chat, model } = await startSkein({ chat: inTurn(reply, "Sorry.") }, { tools: [faulty] });
  await chat.send("Go");
  await chat.reaches({ status: "idle" });
  expect(model.requests()[1]!.toolAnswers).toEqual([expect.stringMatching(cause)]);
  expect((await chat.messages())[2]!.parts).toMatchObject([{ isError: true }]);
  expect(await chat.children()).toEqual([]);
});

test("an optional argument that is null or empty counts as left out", async () => {
  const blanks = { label: "", provider: "", model: "", effort: "", schema: null };
  const { chat, model } = await startSkein();
  await chat.send("Go");
  await model.answer("chat", call("delegate", { task: "Survey prices", ...blanks }));
  await model.next("chat");
  expect(await chat.children()).toMatchObject([{ label: "Survey prices", provider: "spawn" }]);
});

test("a cut stream is tried again: its half call never runs, and no text is doubled", async () => {
  const cut = [{ text: "Hel", ...delegate("A") }, { cut: true as const }];
  const { chat, model } = await startSkein({ chat: inTurn(cut, "Hello.") }, { clock: hurried });
  await chat.send("Go");
  await chat.rests();
  expect(await chat.texts()).toEqual(["Go", "Hello."]);
  expect(await chat.children()).toEqual([]);
  expect(model.requests()[1]!.raw).toBe(model.requests()[0]!.raw);
});

test("a request that keeps failing while the model answers others ends the turn with a clear error", async () => {
  const { chat, model } = await startSkein(
    { chat: ({ lastUser }) => (lastUser === "Go" ? { status: 503 } : "Back.") },
    { clock: hurriedTries },
  );
  await chat.send("Go");
  const error = expect.stringMatching(/503.*Tried 5 times/);
  await chat.reaches({ status: "paused", busy: false, error });
  expect(model.requests("chat")).toHaveLength(5);
  await chat.send("And now?");
  await chat.reaches({ status: "idle", error: null });
});

test("an unknown id is not found", async () => {
  const { session } = await startSkein();
  await expect(session("nobody").send("Hi")).rejects.toMatchObject(problem(404, /no session/));
});

test.each([
  ["NUL", "before\0after"],
  ["lone surrogates", "a\ud800b\udfffc"],
  ["emoji and joiners", "👩‍👩‍👧 🧶 e\u0301 \u202eמילה 織"],
  ["separators and marks", "\ufeffa\r\nb\u2028c\u001b[0m\uffff"],
  ["escapes and quotes", `\\u0000 \\ "'); drop table messages; -- %s $1 data: \n\n`],
])("text with %s is stored whole, wherever it goes", async (_, text) => {
  const { chat, crash } = await startSkein(
    {
      chat: inTurn(call("echo"), text),
      A: { text, ...done(text) },
    },
    { tools: [tool("echo", async () => text)] },
  );
  await chat.send(text);
  await chat.rests();
  await chat.stop();
  await chat.send(text, "quiet");
  const child = await chat.start("A", { task: `Task A. ${text}` });
  await chat.rests();
  const read = () => Promise.all([chat.state(), chat.children(), chat.messages("all")]);
  const before = await read();
  await crash();
  expect(await read()).toEqual(before);
  expect(await chat.texts()).toEqual([text, "", text, text, text]);
  expect((await chat.snapshot()).messages[0]!.text).toBe(text);
  expect((await child.texts()).slice(0, 2)).toEqual([`Task A. ${text}`, text]);
  expect((await child.state()).result).toEqual({ summary: text });
});

test("a title or label with nothing to show is never blank", async () => {
  const { chat, chats } = await startSkein();
  await chat.send("\0", "quiet");
  expect((await chat.state()).title).not.toBe("");
  await chats().update(OPERATOR, chat.id, { title: "\0" });
  expect((await chat.state()).title).not.toBe("");
  expect((await (await chat.start("A", { label: "\0" })).state()).label).not.toBe("");
});
