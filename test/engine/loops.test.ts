import { expect, test } from "vitest";
import { call, done, startSkein, tool, type Request } from "./harness";

const warnings = ({ userTexts }: Request) =>
  userTexts.join().match(/same call 5 times/g)?.length ?? 0;
const stoppedFor = (cause: RegExp) => ({ status: "failed", error: expect.stringMatching(cause) });

test.each([
  ["fails", () => Promise.reject(new Error("No such thing"))],
  ["has a long answer", async () => "long ".repeat(7_000)],
])("a child that repeats a call that %s is told at five, and stopped at ten", async (_, run) => {
  const { chat, model } = await startSkein(
    { A: call("look"), chat: "" },
    { tools: [tool("look", run)] },
  );
  const child = await chat.start("A");
  await child.reaches(stoppedFor(/called look 10 times/));
  expect(model.requests("A").map(warnings)).toEqual([0, 0, 0, 0, 0, 1, 1, 1, 1, 1]);
});

test("two calls that take turns are a loop too", async () => {
  const { chat, model } = await startSkein(
    { A: ({ toolAnswers }) => call(toolAnswers.length % 2 ? "undo" : "do"), chat: "" },
    { tools: [tool("do", async () => "Done"), tool("undo", async () => "Undone")] },
  );
  await (await chat.start("A")).reaches(stoppedFor(/called undo 10 times/));
  expect(model.requests("A")).toHaveLength(20);
});

test("a call that is repeated after something new is no loop", async () => {
  let edits = 0;
  const work = ({ toolAnswers: { length } }: Request) =>
    length === 30 ? done("Fixed") : call(length % 2 ? "test" : "edit");
  const { chat, model } = await startSkein(
    { A: work, chat: "" },
    { tools: [tool("edit", async () => `Edit ${++edits}`), tool("test", async () => "1 failed")] },
  );
  await (await chat.start("A")).reaches({ status: "completed" });
  expect(warnings(model.requests("A").at(-1)!)).toBe(0);
});

test("a person may ask for the same thing again and again", async () => {
  const { chat, model } = await startSkein();
  for (let turn = 0; turn < 11; turn++) {
    await chat.send("Any news?");
    await model.answer("chat", call("list_agents"));
    await model.answer("chat", "None.");
    await chat.reaches({ status: "idle" });
  }
  expect(warnings(model.requests("chat").at(-1)!)).toBe(0);
});

test("messages between agents do not start the count of steps again", async () => {
  let sent = 0;
  const { chat, model } = await startSkein({ chat: "" }, { limits: { maxSteps: 6 } });
  const children = { A: await chat.start("A"), B: await chat.start("B") };
  for (let round = 0; round < 6; round++) {
    for (const [from, to] of [
      ["A", "B"],
      ["B", "A"],
    ]) {
      await model.answer(from!, call("send_message", { to: children[to!].id, text: `${++sent}` }));
    }
  }
  for (const child of Object.values(children)) await child.reaches(stoppedFor(/6 model calls/));
});
