import { expect, test } from "vitest";
import { OPERATOR } from "@/lib/domain/principal";
import { readOutput } from "@/lib/store/tool-outputs";
import { call, expectEdgeLimits, startSkein, tool, type Request } from "../engine/harness";

const POINTER = /\n\[Shortened at \d+ of \d+ characters\. Read on with `read_output` (.*)\.\]$/;
const pointerIn = ({ last }: Request) => JSON.parse(POINTER.exec(last.content!)?.[1] ?? "null");

async function flooded(whole: string) {
  const skein = await startSkein({}, { tools: [tool("flood", async () => whole)] });
  await skein.engine().approvals.change(OPERATOR, skein.chat.id, { mode: "read-only" });
  const child = await skein.chat.start("A", { tools: ["flood"], delivery: "caller" });
  await skein.model.answer("A", call("flood"));
  return { ...skein, child, asked: await skein.model.next("A") };
}

test("a model reads all of a long answer, whatever its tools, in a read-only chat", async () => {
  const whole = Array.from({ length: 30_000 }, (_, at) => `😀${at}\0`).join(" ");
  const { asked: first, model } = await flooded(whole);
  let asked = first;
  const pages = [asked.last.content!];
  while (pointerIn(asked)) {
    asked.reply(call("read_output", pointerIn(asked)));
    asked = await model.next("A");
    pages.push(asked.last.content!);
  }
  expect(pages.every((page) => page.length < 21_000 && page.isWellFormed())).toBe(true);
  expect(pages.map((page) => page.replace(POINTER, "")).join("")).toBe(whole);
});

test("an answer past the ceiling says so, fits the edge's rows, and goes with its chat", async () => {
  const skein = await flooded("\u0001".repeat(5_000_007));
  const { child, asked, store, database, chat } = skein;
  const stored = await readOutput(
    store().database,
    [{ sessionId: child.id, throughSeq: 9 }],
    pointerIn(asked).id,
  );
  expect(stored!.text.slice(4_999_999)).toMatch(/^.\n\[7 more characters were over the limit/);
  expectEdgeLimits(skein);
  await skein.chats().remove(OPERATOR, chat.id);
  expect(await database.select("select count(*) from outputs")).toEqual([[0]]);
});

test("a fork can read on in its parent's answer, and another agent cannot", async () => {
  const { child, asked, model, chat } = await flooded("x".repeat(30_001));
  asked.reply(call("read_output", { ...pointerIn(asked), offset: 40_000 }));
  expect((await model.next("A")).last.content).toMatch(/must be below 30001/);
  await child.start("Fork", { provider: "fork" });
  await chat.start("Other");
  for (const agent of ["Fork", "Other"]) {
    await model.answer(agent, call("read_output", pointerIn(asked)));
  }
  expect((await model.next("Fork")).last.content).toBe("x".repeat(10_001));
  expect((await model.next("Other")).last.content).toMatch(/none of your answers/);
});
