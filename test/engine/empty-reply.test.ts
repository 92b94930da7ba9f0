import { expect, test } from "vitest";
import { call, delegate, done, inTurn, startSkein, type TestSession } from "./harness";

const cutsOf = async (chat: TestSession) =>
  (await chat.messages()).flatMap(({ notes }) => notes.cut ?? []);

test("an empty reply to a person says so, and Retry asks again, also after a restart", async () => {
  const { chat, model, restart } = await startSkein({ chat: inTurn("", " \n", "Hello.") });
  await chat.send("Hello?");
  await chat.rests();
  expect(await cutsOf(chat)).toEqual(["empty"]);

  await restart();
  await chat.resume();
  await chat.rests();
  expect(await cutsOf(chat)).toEqual(["empty", "empty"]);
  await chat.resume();
  await chat.rests();
  expect((await chat.texts()).at(-1)).toBe("Hello.");
  expect(model.requests().at(-1)!.lastUser).toContain("Your last reply was empty");

  await chat.resume();
  await chat.rests();
  expect(model.requests()).toHaveLength(3);
});

test("it says so after tool calls too", async () => {
  const { chat } = await startSkein({ chat: inTurn(call("list_agents"), "") });
  await chat.send("Who is at work?");
  await chat.rests();
  expect(await cutsOf(chat)).toEqual(["empty"]);
});

test("an empty reply that waits for children shows nothing, and one to a person holds no result back", async () => {
  const { chat, model } = await startSkein({ chat: inTurn(delegate("A"), "") });
  await chat.send("Go.");
  const working = await model.next("A");
  await chat.reaches({ status: "idle" });
  expect(await cutsOf(chat)).toEqual([]);

  await chat.send("How is it going?");
  await chat.reaches({ status: "idle" });
  working.reply(done("Found."));
  await chat.rests();
  expect(model.requests("chat").at(-1)!.notices).toHaveLength(1);
  expect(await cutsOf(chat)).toEqual(["empty"]);
});
