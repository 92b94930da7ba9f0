import { expect, test } from "vitest";
import type { AgentCallOutcome } from "@/lib/db/schema/workflows";
import { sandbox } from "./support";

const open = (script: string, seed = "seed", signal = new AbortController().signal) =>
  sandbox({ script, args: { n: 2 }, seed, startedAt: 1_000 }, signal);

async function standing(script: string, seed?: string) {
  const opened = open(script, seed);
  return opened.advance([]).finally(() => opened.close());
}

const ending = (key: string, at: number): AgentCallOutcome => {
  return {
    key,
    at,
    childId: "c",
    stopReason: "completed",
    error: null,
    result: {},
    rejectedResults: 0,
  };
};

test.each([
  ["return { twice: args.n * 2 }", '{"twice":4}'],
  ['return "Plain \\u0000 \\ud83d 文"', "Plain \u0000 \ud83d 文"],
  ["const log = 1; // Nothing is returned.", "null"],
  ["\uFEFF\r\nconst a = 1;\r\n\r\nreturn a;\r\n", "1"],
])("%j answers %j", async (script, text) => {
  expect((await standing(script)).end).toEqual({ status: "completed", text });
});

test.each([
  ["log(1);\nconst = 3;", /^SyntaxError: .*\nAt line 2: const = 3;$/],
  ["if (true) {\nlog(1);", /^SyntaxError: .*\nAt line 2: /],
  ["log(1);\r\nawait 0;\r\nargs.a.b;", /^TypeError: .*\nAt line 3: args\.a\.b;$/],
  ["await parallel([\n() => missing(),\n]);", /^ReferenceError: .*missing.*\nAt line 2: /],
  ["\nagent({ task: 1 });", /takes its task as a string\nAt line 2: /],
  ["const a = {};\na.a = a;\nreturn a;", /circular/],
  ["await new Promise(() => {});", /nothing will settle/],
  ["try { for (;;); } catch { return 1; }", /limit of 100,000,000 steps/],
  ["const a = []; for (;;) a.push(new Array(1e5).fill(1));", /limit of 64 MB/],
  ["const f = () => 1 + f();\nf();", /stack overflow\nAt line 1/],
  ["for (;;) try { agent('x'); } catch {}", /limit of 10,000 calls/],
  ["for (;;) agent('x'.repeat(200000));", /limit of 20,000,000 characters/],
  ["for (let n = 0; ; n++) phase('p' + n);", /limit of 50 phases/],
])("%j fails, and says why", async (script, why) => {
  expect((await standing(script)).end).toEqual({
    status: "failed",
    text: expect.stringMatching(why),
  });
});

test("a script has nothing of the host's", async () => {
  const names = ["process", "require", "fetch", "setTimeout", "WebAssembly", "std", "os", "host"];
  const { end } = await standing(`
    const kinds = ${JSON.stringify(names)}.map((name) => agent.constructor("return typeof " + name)());
    return [...new Set(kinds), await import("fs").then(() => "imported", () => "refused")];`);
  expect(end!.text).toBe('["undefined","refused"]');
});

test("the log keeps its newest lines, shortened, and counts them all", async () => {
  const { progress } = await standing("for (let n = 1; n <= 250; n++) log(n, 'x'.repeat(n * 2));");
  expect(progress.logged).toBe(250);
  expect(progress.log).toHaveLength(100);
  expect(progress.log.at(-1)).toBe(`250 ${"x".repeat(296)}…`);
});

test("time and randomness come only from the program and the endings", async () => {
  const script = `const began = Date.now(); await agent("A");
    return [began, new Date().getTime(), new Date(5).getTime(), Math.random(), Math.random()];`;
  async function answerWith(seed: string) {
    const { calls } = await standing(script, seed);
    const replay = open(script, seed);
    const { end } = await replay.advance([ending(calls[0]!.key, 7_000)]);
    await replay.close();
    return JSON.parse(end!.text) as number[];
  }
  const [once, again, other] = [
    await answerWith("a"),
    await answerWith("a"),
    await answerWith("b"),
  ];
  expect(once.slice(0, 3)).toEqual([1_000, 7_000, 5]);
  expect(again).toEqual(once);
  expect(new Set([...once.slice(3), ...other.slice(3)]).size).toBe(4);
});

test("an abort ends a script in the middle of its computing", async () => {
  const stop = new AbortController();
  const script = open(
    "await agent('A'); for (;;) 'x'.repeat(1e6).indexOf('y');",
    "seed",
    stop.signal,
  );
  const { calls } = await script.advance([]);
  const advancing = script.advance([ending(calls[0]!.key, 2_000)]);
  setImmediate(() => stop.abort());
  await expect(advancing).rejects.toThrow("stopped");
  await script.close();
});
