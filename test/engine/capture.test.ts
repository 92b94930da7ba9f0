import { expect, test } from "vitest";
import { BROKEN, call, calls, delegate, done, inTurn, slowTool, startSkein } from "./harness";

const schema = { type: "object", properties: { price: { type: "number" } }, required: ["price"] };
const price = (value: unknown) => call("final_output", { price: value });

test("final_output is always offered, with the activation's schema or a summary", async () => {
  const { chat, model } = await startSkein();
  await chat.start("A", { tools: [] });
  await chat.start("B", { tools: [], schema });
  const offered = async (agent: string) => (await model.next(agent)).body.tools!.at(-1)!.function;
  const summary = { properties: { summary: { type: "string" } }, required: ["summary"] };
  expect(await offered("A")).toMatchObject({ name: "final_output", parameters: summary });
  expect((await offered("B")).parameters).toEqual(schema);
});

test("final_output runs after its sibling calls", async () => {
  const slow = slowTool("slow");
  const A = calls(["final_output", { summary: "Found" }], ["slow", {}]);
  const { chat } = await startSkein({ A }, { tools: [slow.tool] });
  const child = await chat.start("A");
  await slow.reached;
  expect(await child.state()).toMatchObject({ status: "running", result: null });
  slow.open();
  await child.reaches({ status: "completed", result: { summary: "Found" } });
  expect(await child.texts()).toContain("slow is done");
});

test("of two results in one reply the first stands, and both calls are answered", async () => {
  const { chat, model } = await startSkein();
  const child = await chat.start("A");
  await model.answer("A", calls(...done("First").calls, ...done("Second").calls));
  await child.reaches({ status: "completed", result: { summary: "First" } });
  await child.send("More");
  expect((await model.next("A")).toolAnswers).toHaveLength(2);
});

test("refused results go back to the model, and the one that conforms carries their count", async () => {
  const { model, activate, chat } = await startSkein({
    A: inTurn(
      call("final_output", JSON.stringify('{"price":3}')),
      call("final_output", '{"price": '),
      price("three"),
      call("final_output", {}),
      price(3),
    ),
  });
  const { result } = await activate("A", { schema });
  expect(await result).toMatchObject({ result: { price: 3 }, rejectedResults: 4 });
  expect(model.requests("A").at(-1)!.toolAnswers).toEqual(
    [/JSON object/, /not valid JSON/, /price.*number/, /required.*price/].map((why) =>
      expect.stringMatching(why),
    ),
  );
  expect((await chat.notices())[0]!.text).toMatch(/4 attempts/);
  expect(await chat.children()).toMatchObject([{ rejectedResults: 4 }]);
});

test("the fifth refused result fails the child, and a crash does not reset the count", async () => {
  const { chat, model, crash } = await startSkein();
  const child = await chat.start("A", { schema });
  for (let attempt = 0; attempt < 4; attempt++) await model.answer("A", price("free"));
  await model.next("A");
  await crash();
  await model.answer("A", price("free"));
  await child.reaches({ status: "failed", result: null, error: expect.stringMatching(/5 times/) });
});

test("a result is refused while input is unread, at no cost in attempts", async () => {
  const { chat, model } = await startSkein();
  const child = await chat.start("A");
  const first = await model.next("A");
  await child.send("Use euros");
  first.reply(done("In dollars"));
  const { toolAnswers, lastUser } = await model.answer("A", done("In euros"));
  expect(toolAnswers).toEqual([expect.stringMatching(/unread/)]);
  expect(lastUser).toBe("Use euros");
  await child.reaches({ result: { summary: "In euros" }, rejectedResults: 0 });
  const answers = (await child.messages("all")).filter(({ role }) => role === "tool");
  expect(answers.map(({ notes }) => notes.postponed)).toEqual(["input", undefined]);
});

test("a child that finishes before its children is parked until they report", async () => {
  const { chat, model, engine } = await startSkein();
  const child = await chat.start("A");
  await model.answer("A", calls(...delegate("B").calls, ...done("Too early").calls));
  const grandchild = await model.next("B");
  await child.reaches({ status: "running", activity: expect.stringMatching(/Waiting/) });
  expect(engine().inUse().slots).toBe(1);
  expect(model.requests("A")).toHaveLength(1);

  grandchild.reply(done("The missing piece"));
  const { toolAnswers, notices } = await model.answer("A", done("Whole"));
  expect(toolAnswers[1]).toMatch(/still at work/);
  expect(notices).toEqual([expect.stringContaining("The missing piece")]);
  expect((await model.next("chat")).notices).toEqual([expect.stringContaining("Whole")]);
});

test("input wakes a parked child", async () => {
  const { chat, model } = await startSkein({ A: inTurn(delegate("B"), done("Early"), undefined) });
  const child = await chat.start("A");
  await child.reaches({ activity: expect.stringMatching(/Waiting for its children/) });
  await child.send("Any news?");
  expect((await model.next("A")).lastUser).toBe("Any news?");
});

test("a parked child goes on when its last child settles, even with no notice", async () => {
  const { chat, model } = await startSkein();
  const child = await chat.start("A");
  await child.start("B", { delivery: "caller" });
  await model.answer("A", done("Early"));
  await child.reaches({ activity: expect.stringMatching(/Waiting for its children/) });
  await model.answer("B", done("For the caller"));
  expect((await model.answer("A", done("Now"))).notices).toEqual([]);
  await child.reaches({ result: { summary: "Now" } });
});

test("a child that stops in prose with children outstanding just waits for them", async () => {
  const { chat, model } = await startSkein({ A: inTurn(delegate("B"), "Waiting.", done("Real")) });
  const child = await chat.start("A");
  await child.reaches({ status: "running", activity: expect.stringMatching(/its children/) });
  expect(await chat.notices()).toEqual([]);
  await model.answer("B", done("Found"));
  await child.reaches({ status: "completed", result: { summary: "Real" } });
  const { userTexts, notices } = model.requests("A").at(-1)!;
  expect(userTexts.slice(1)).toEqual(notices);
});

test("a second stop in prose is stored as a synthetic final_output call", async () => {
  const { chat, model } = await startSkein({ A: inTurn("I looked.", "It is 42.") });
  const child = await chat.start("A");
  await child.reaches({ status: "completed", result: { summary: "It is 42." } });
  expect(model.requests("A").map(({ lastUser }) => lastUser)).toEqual([
    expect.stringContaining("Task A."),
    expect.stringMatching(/not finished.*final_output/),
  ]);
  expect((await child.messages()).at(-2)).toMatchObject({
    notes: { synthetic: true },
    parts: [{ name: "final_output", arguments: '{"summary":"It is 42."}' }],
  });
});

test("what a child said before its own children reported is never taken for its result", async () => {
  const { chat, model } = await startSkein({ A: inTurn(delegate("B"), "I will wait for B.", "") });
  const child = await chat.start("A");
  await child.reaches({ activity: expect.stringMatching(/its children/) });
  await model.answer("B", done("Found"));
  await child.rests();
  expect(await child.state()).toMatchObject({ status: "failed", result: null });
});

test("under its own schema a child fails after two reminders, and the notice keeps its prose", async () => {
  const { chat, model } = await startSkein({ A: "It costs three." });
  const child = await chat.start("A", { schema });
  expect((await model.next("chat")).notices).toEqual([expect.stringContaining("It costs three.")]);
  expect(await child.state()).toMatchObject({ status: "failed", result: null });
  expect(model.requests("A")).toHaveLength(3);
});

test("a child that fails cancels its subtree, which settles before its own notice", async () => {
  const { chat, model } = await startSkein({ B: inTurn(delegate("C"), "") });
  const child = await chat.start("A");
  await model.answer("A", delegate("B"));
  const deepest = await model.next("C");
  await model.answer("A", BROKEN);
  expect((await model.next("chat")).notices).toEqual([expect.stringContaining(child.id)]);
  const grandchild = await child.child("B");
  expect([await child.statuses(), await grandchild.statuses()]).toEqual([
    ["cancelled"],
    ["cancelled"],
  ]);
  expect([await child.notices(), await grandchild.notices()]).toMatchObject([[{}], [{}]]);
  await deepest.closed;
});
