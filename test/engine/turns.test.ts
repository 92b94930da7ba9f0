import { expect, test } from "vitest";
import { MAX_PENDING_MESSAGES } from "@/lib/domain/limits";
import { OPERATOR } from "@/lib/domain/principal";
import { FACTS, call, calls, done, inTurn, labels, problem, slowTool, startSkein } from "./harness";

test("a chat is busy from the acceptance of a message until its answer is stored", async () => {
  const { chat, model } = await startSkein();
  expect(await chat.state()).toMatchObject({ title: "New chat", status: "idle", busy: false });
  await chat.send("Plan the launch");
  expect(await chat.state()).toMatchObject({ status: "running", busy: true });
  await model.answer("chat", "Here is the plan.");
  await chat.rests();
  expect(await chat.state()).toMatchObject({ title: "Plan the launch", status: "idle" });
  expect(await chat.messages()).toMatchObject([
    { role: "user", text: "Plan the launch", author: { kind: "person", name: "Operator" } },
    { role: "assistant", text: "Here is the plan.", author: { kind: "agent" } },
  ]);
});

test("the calls of one reply run side by side, and are answered before new input", async () => {
  const [first, second] = [slowTool("first"), slowTool("second")];
  const { chat, model } = await startSkein({}, { tools: [first.tool, second.tool] });
  await chat.send("Go");
  await model.answer("chat", calls(["first", {}], ["second", {}]));
  await Promise.all([first.reached, second.reached]);
  await chat.send("Also this");
  second.open();
  first.open();
  const { toolAnswers, last } = await model.next("chat");
  expect(toolAnswers.toSorted()).toEqual(["first is done", "second is done"]);
  expect(last.content).toBe("Also this");
});

test("steering input is seen at the next step, and queued input after the turn", async () => {
  const { chat, model } = await startSkein();
  await chat.send("Go");
  const first = await model.next("chat");
  await chat.send("Later", "queue");
  await chat.send("Now");
  await chat.send("And now");
  first.reply(call("list_agents"));
  expect((await model.answer("chat", "Done.")).userTexts).toEqual(["Go", "Now", "And now"]);
  const nextTurn = await model.next("chat");
  expect(nextTurn.messages.slice(-2)).toMatchObject([{ content: "Done." }, { content: "Later" }]);
});

test("quiet input wakes nobody, and is seen with the next turn", async () => {
  const { chat, model } = await startSkein();
  await chat.send("Before", "quiet");
  expect(await chat.state()).toMatchObject({ status: "idle", busy: false });
  await chat.send("Go");
  const first = await model.next("chat");
  await chat.send("During", "quiet");
  first.reply(call("list_agents"));
  expect((await model.answer("chat", "Done.")).userTexts).toEqual(["Before", "Go"]);
  await chat.rests();
  await chat.send("Again");
  expect((await model.next("chat")).userTexts).toEqual(["Before", "Go", "During", "Again"]);
});

test("input to a child always steers", async () => {
  const { chat, model } = await startSkein();
  const child = await chat.start("A");
  const first = await model.next("A");
  await child.send("Queued", "queue");
  await child.send("Quiet", "quiet");
  first.reply(call("list_agents"));
  expect((await model.next("A")).userTexts.slice(1)).toEqual(["Queued", "Quiet"]);
});

test("a pending message is shown, and can be withdrawn until the model has seen it", async () => {
  const { chat, model, sessions } = await startSkein();
  const read = await chat.send("Go");
  const first = await model.next("chat");
  const { id } = await chat.send("Never mind", "queue");
  expect((await chat.messages()).at(-1)).toMatchObject({ id, pending: true, mode: "queue" });
  expect(await chat.texts("agent")).toEqual([FACTS, "Go"]);

  const withdraw = (messageId: string) => sessions().withdraw(OPERATOR, chat.id, messageId);
  await withdraw(id);
  await expect(withdraw(read.id)).rejects.toMatchObject(problem(409, /pending/));
  first.reply("Done.");
  await chat.rests();
  expect(await chat.texts()).toEqual(["Go", "Done."]);
});

test("a notice cannot be withdrawn", async () => {
  const { chat, sessions } = await startSkein({ A: done("Found") });
  await chat.stop();
  await (await chat.start("A")).reaches({ status: "completed" });
  const [notice] = await chat.notices();
  await expect(sessions().withdraw(OPERATOR, chat.id, notice!.id)).rejects.toMatchObject({
    status: 409,
  });
  expect(await chat.notices()).toEqual([notice]);
});

test("the same id stores one message: at once, later, and after a crash", async () => {
  const { chat, sessions, crash } = await startSkein({ chat: "Hello." });
  const send = () => sessions().send(OPERATOR, chat.id, { id: "once", text: "Hi" });
  await Promise.all([send(), send(), send()]);
  await chat.rests();
  await send();
  await crash();
  expect(await send()).toEqual({ id: "once" });
  await chat.rests();
  expect(await chat.texts()).toEqual(["Hi", "Hello."]);
});

test("input past the limit of unread messages is refused, and the rest is kept", async () => {
  const { chat, model, sessions } = await startSkein();
  const texts = labels(MAX_PENDING_MESSAGES);
  const [first] = await Promise.all(texts.map((text) => chat.send(text, "quiet")));
  await expect(chat.send("Go")).rejects.toMatchObject(problem(429, /unread/));
  await sessions().withdraw(OPERATOR, chat.id, first!.id);
  await chat.send("Go");
  expect((await model.next("chat")).userTexts).toEqual([...texts.slice(1), "Go"]);
});

test("an empty reply is marked, and is not asked for again unless a person does", async () => {
  const { chat, model, crash } = await startSkein({ chat: inTurn("", "Hello.") });
  await chat.send("First");
  await chat.rests();
  await crash();
  await chat.send("Second");
  await chat.rests();
  expect(await chat.texts()).toEqual(["First", "", "Second", "Hello."]);
  expect((await chat.messages())[1]!.notes).toEqual({ cut: "empty" });
  expect(model.requests()).toHaveLength(2);
});

test("if a chat's agent calls final_output, the summary is shown as its answer", async () => {
  const { chat, model } = await startSkein({ chat: done("It is 42.") });
  await chat.send("What is it?");
  await chat.reaches({ status: "idle" });
  expect((await chat.messages()).at(-1)).toMatchObject({ role: "assistant", text: "It is 42." });
  expect(model.requests()).toHaveLength(1);
  expect(model.requests()[0]!.system).toMatch(/answer in text/);
});
