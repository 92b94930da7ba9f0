import { expect, test } from "vitest";
import { call, done, eventually, gate, labels, startSkein, tool, type Request } from "./harness";

const withMemory = (memoryBytes: number) => () => ({ memoryBytes });

test("as children grow, fewer run at once, and all finish", async () => {
  let reads = 0;
  const reading = gate();
  const read = tool("read", () => reading.pass().then(() => `${++reads} `.padEnd(28_000, "x")));
  const runningAtLastCall: number[] = [];
  const { chat, model } = await startSkein(
    {
      chat: "",
      "*": ({ toolAnswers }: Request) => (toolAnswers.length < 4 ? call("read") : undefined),
    },
    // Four reads make a child weigh about 0.8 MB.
    { tools: [read], deps: withMemory(2_000_000) },
  );
  await Promise.all(labels(12).map((label) => chat.start(label)));
  await eventually(chat.statuses).toEqual(Array(12).fill("running"));
  reading.open();
  const finished = new Set<string>();
  const waiting = () =>
    model.requests().filter((one) => one.toolAnswers.length === 4 && !finished.has(one.agent));
  const haveAllArrived = async () =>
    (await chat.statuses()).filter((status) => status === "running").length === waiting().length;
  while (finished.size < 12) {
    await eventually(async () => (await haveAllArrived()) && waiting().length > 0).toBe(true);
    runningAtLastCall.push(waiting().length);
    const { agent } = waiting()[0]!;
    finished.add(agent);
    await model.answer(agent, done("Read"));
  }
  await chat.rests();
  expect(await chat.children()).toMatchObject(Array(12).fill({ status: "completed" }));
  expect(Math.max(...runningAtLastCall)).toBeLessThanOrEqual(3);
  expect(reads).toBe(48);
});

test("each crash lets fewer children run at once", async () => {
  const { chat, crash, model } = await startSkein({ chat: "" }, { deps: withMemory(2_200_000) });
  const running = async () => (await chat.children()).filter(({ status }) => status === "running");
  await Promise.all(labels(16).map((label) => chat.start(label)));
  let calls = 0;
  for (const expected of [16, 4, 1]) {
    calls += expected;
    await eventually(() => model.requests().length).toBe(calls);
    expect(await running()).toHaveLength(expected);
    await crash();
  }
});
