import { expect, test } from "vitest";
import { needsNothing, type Tool } from "@/lib/agent/tool-calls/tool";
import { call, done, startSkein, type Request } from "./harness";
import { isSummary, limitedTo, sizeOf } from "./harness/context";

const read: Tool = {
  name: "read",
  description: "Reads a page.",
  parameters: () => ({ type: "object" }),
  repeatable: true,
  workspace: "none",
  needs: needsNothing,
  run: async () => "A line of the page. ".repeat(300),
};

test("a child that piles up tool output is compacted, keeps its task and finishes", async () => {
  let pages = 0;
  const script = limitedTo(30_000, () =>
    ++pages <= 20 ? call("read", { page: pages }) : done("Read them all"),
  );
  const { chat, model } = await startSkein({ "*": script }, { tools: [read] });
  const child = await chat.start("A", { delivery: "caller" });
  await child.reaches({ status: "completed", result: { summary: "Read them all" } });

  const last = model.requests().at(-1)!;
  expect(last.userTexts).toEqual([
    expect.stringContaining("Task A."),
    expect.stringContaining("THE SUMMARY"),
  ]);
  const transcript = await child.messages();
  expect(transcript.filter(({ text }) => text.length === 6_000)).toHaveLength(20);
  expect(transcript.some(({ notes, text }) => notes.compaction && text === "THE SUMMARY")).toBe(
    true,
  );
  // It learns the limit, rather than meeting it before each summary.
  const refused = model.requests().filter((request) => sizeOf(request) > 30_000);
  expect(refused).toHaveLength(1);
});

test("a model whose context is known is never sent too much", async () => {
  const script = limitedTo(8_192 * 4, () => "Noted. ".repeat(300));
  const { chat, model } = await startSkein({ "*": script }, { chat: { model: "openai/gpt-4" } });
  for (let turn = 0; turn < 20; turn++) {
    await chat.send(`Question ${turn}`);
    await chat.rests();
  }
  expect(model.requests().some(isSummary)).toBe(true);
  expect(Math.max(...model.requests().map(({ raw }) => raw.length))).toBeLessThan(8_192 * 4);
  expect(model.requests().at(-1)!.lastUser).toBe("Question 19");
});

test("requests extend each other between compactions, also across a restart", async () => {
  const { chat, model, restart } = await startSkein({ "*": limitedTo(9_000, () => "Noted.") });
  for (const text of ["a".repeat(4_000), "b".repeat(4_000), "c".repeat(2_000), "Short"]) {
    await chat.send(text);
    await chat.rests();
    await restart();
  }
  const [before, after] = model.requests().slice(-2);
  expect(before!.firstUser).toContain("THE SUMMARY");
  expect(after!.messages.slice(0, before!.messages.length)).toEqual(before!.messages);
});

test("a history far too large for one summary is summarised in parts, each with the one before", async () => {
  let chars = Infinity;
  let summaries = 0;
  const script = (request: Request) =>
    limitedTo(
      chars,
      () => "Noted.",
      `SUMMARY ${isSummary(request) && sizeOf(request) <= chars ? ++summaries : 0}.`,
    )(request);
  const { chat, model } = await startSkein({ "*": script });
  for (let turn = 0; turn < 30; turn++) {
    await chat.send(`FACT ${turn}. ${"filler ".repeat(400)}`);
    await chat.rests();
  }
  chars = 10_000;
  const before = model.requests().length;
  await chat.send("And now?");
  await chat.reaches({ status: "idle", busy: false });

  const taken = model
    .requests()
    .slice(before)
    .filter((request) => sizeOf(request) <= chars);
  const seen = taken.map(({ raw }) => raw).join();
  for (let turn = 0; turn < 30; turn++) expect(seen).toContain(`FACT ${turn}.`);
  expect(summaries).toBeGreaterThan(5);
  for (let at = 1; at <= summaries; at++) expect(taken[at]!.raw).toContain(`SUMMARY ${at}.`);
});

test("a model that gives an empty summary leaves the chat usable", async () => {
  const { chat } = await startSkein({ "*": limitedTo(9_000, () => "Noted.", "") });
  for (const letter of "abcdef") {
    await chat.send(letter.repeat(3_000));
    await chat.reaches({ status: "idle", busy: false });
  }
  expect((await chat.texts()).at(-1)).toBe("Noted.");
});

test("an overflow that no compaction can cure stops the turn, and the chat stays usable", async () => {
  let chars = 0;
  const { chat, model } = await startSkein({
    "*": (request) => limitedTo(chars, () => "Fine.")(request),
  });
  await chat.send("Hello ".repeat(2_000));
  await chat.reaches({ status: "paused", error: expect.stringMatching(/context/) });
  expect(model.requests().length).toBeLessThan(10);
  chars = Infinity;
  await chat.resume();
  await chat.reaches({ status: "idle", busy: false });
});

test("what people said among themselves is summarised, and the question after it is kept", async () => {
  const script = limitedTo(9_000, () => "Noted.");
  const { chat, model } = await startSkein({ "*": script }, { chat: { answers: "mentioned" } });
  for (let turn = 0; turn < 20; turn++) await chat.send("Small talk. ".repeat(100));
  await chat.send("@agent what was that about?");
  await chat.reaches({ status: "idle", busy: false });
  const { firstUser, lastUser } = model.requests().at(-1)!;
  expect(firstUser).toContain("THE SUMMARY");
  expect(lastUser).toBe("@agent what was that about?");
});
