import { expect, test } from "vitest";
import { MAX_INLINE_OUTPUT_CHARS } from "@/lib/domain/limits";
import { OPERATOR } from "@/lib/domain/principal";
import {
  BROKEN,
  call,
  connector,
  done,
  eventually,
  gate,
  inTurn,
  type Request,
  type Skein,
} from "../engine/harness";
import { linkTo } from "../engine/harness/team";
import { answerIn, cardOf, echoes, runs, startWithWorkflows } from "./support";

const EACH = `return (await parallel(["A", "B", "C"].map((name) => () => ask(name))))
  .map((one) => one.summary ?? one.error).join();`;

const retryFailed = ({ engine, chat }: Skein) =>
  engine().outcomes.applyBulkAction(OPERATOR, chat.id, "retry-failed");
const noticesRead = ({ model }: Skein, agent = "chat") => model.requests(agent).at(-1)!.notices;
const failsOnce = (summary: string) => inTurn(BROKEN, done(summary));

async function shownByLink(skein: Skein) {
  const link = await linkTo(skein, { detail: "full" });
  const page = await skein.sessions().messages(link, skein.chat.id, { view: "all", limit: 100 });
  return JSON.stringify(page);
}

async function finished(...start: Parameters<typeof startWithWorkflows>) {
  const skein = await startWithWorkflows(...start);
  await skein.chat.send("Go.");
  await skein.chat.rests();
  return skein;
}

test("Retry all failed replays a finished workflow once, and one notice supersedes its answer", async () => {
  const skein = await finished({
    chat: runs(EACH),
    A: echoes,
    B: failsOnce("B"),
    C: failsOnce("C"),
  });
  const { chat, model } = skein;
  expect((await retryFailed(skein)).changed).toHaveLength(2);
  await chat.rests();

  expect(noticesRead(skein)).toEqual([expect.stringMatching(/supersedes[^]*Result: "A,B,C"/)]);
  expect(model.requests("A")).toHaveLength(1);
  expect(await cardOf(chat)).toMatchObject({ completed: 3, failed: 0, isReplayed: true });
  const shown = await shownByLink(skein);
  expect(shown).toContain("A,B,C");
  expect(shown).not.toContain("is broken");
});

test("a replay in which a child has failed again shows no error through a link", async () => {
  const skein = await finished({ chat: runs(EACH), A: echoes, B: failsOnce("B"), C: BROKEN });
  await retryFailed(skein);
  await skein.chat.rests();
  expect(noticesRead(skein)).toEqual([expect.stringMatching(/A,B,.*is broken/)]);
  expect(await shownByLink(skein)).not.toContain("is broken");
});

test("a replay runs the stages that a failure had skipped, through a crash, and repeats no other", async () => {
  const script = `const all = await pipeline(["A", "B"], (name) => ask(name), (one) => ask("After" + one.summary));
    return all.map((one) => one.summary).join();`;
  const skein = await finished({
    chat: runs(script),
    B: failsOnce("B"),
    AfterB: () => undefined,
    "*": echoes,
  });
  const { chat, model } = skein;
  await (await chat.child("B")).resume();
  expect((await model.next("AfterB")).raw).toContain("keep their changes");
  await skein.crash();
  await model.answer("AfterB", done("AfterB"));
  await chat.rests();
  expect(noticesRead(skein)).toEqual([expect.stringContaining("AfterA,AfterB")]);
  expect(await chat.children()).toHaveLength(4);
  expect(model.requests("AfterA")).toHaveLength(1);
});

test("a script that took another course after the failure takes the first one in its replay", async () => {
  const script = 'return (await ask("A").catch(() => ask("Fallback"))).summary;';
  const skein = await finished({ chat: runs(script), A: failsOnce("At last"), "*": echoes });
  await retryFailed(skein);
  await skein.chat.rests();
  expect(noticesRead(skein)).toEqual([expect.stringContaining('Result: "At last"')]);
});

test("a child that is retried while its workflow runs reaches the result all the same", async () => {
  const skein = await startWithWorkflows({ chat: runs(EACH), A: echoes, B: failsOnce("B") });
  const { chat, model } = skein;
  await chat.send("Go.");
  const child = await chat.child("B");
  await child.reaches({ status: "failed" });
  await child.resume();
  await child.reaches({ status: "completed" });
  await model.answer("C", done("C"));
  await chat.rests();
  expect(noticesRead(skein)).toEqual([expect.stringContaining("A,B,C")]);
});

test("a result climbs through a child's workflow, that child, and the chat's workflow", async () => {
  const lead = runs('return (await ask("Leaf")).summary;');
  const skein = await finished({
    chat: runs('return (await ask("Lead")).summary;'),
    Lead: (request: Request) => (request.notices[0] ? done(request.notices[0]) : lead(request)),
    Leaf: failsOnce("found-it"),
  });
  await retryFailed(skein);
  await skein.chat.rests();
  expect(noticesRead(skein)).toEqual([expect.stringContaining("found-it")]);
  expect(await skein.chat.children()).toMatchObject([{ activationNumber: 2 }]);
});

test("the long answer of a replay can be read to its end, beside the first", async () => {
  const script = `const [one] = await parallel([() => ask("A")]);
    return "x".repeat(${MAX_INLINE_OUTPUT_CHARS}) + (one.summary ?? "nothing");`;
  const first = runs(script);
  const skein = await finished({
    chat(request) {
      const id = /id\\":\\"([\w.]+)/.exec(request.notices.join())?.[1];
      if (!id || request.called.includes("read_output")) return first(request);
      return call("read_output", { id, offset: MAX_INLINE_OUTPUT_CHARS });
    },
    A: failsOnce("the end"),
  });
  await retryFailed(skein);
  await skein.chat.rests();
  expect(skein.model.requests("chat").at(-1)!.last.content).toBe("the end");
});

test("children whose place in the queue was cancelled count as cancelled, and can be retried", async () => {
  const skein = await startWithWorkflows(
    { chat: runs(EACH), B: echoes, C: echoes },
    { limits: { maxRunning: 1 } },
  );
  const { chat, model, engine } = skein;
  await chat.send("Go.");
  await eventually(chat.statuses).toEqual(["running", "queued", "queued"]);
  await engine().outcomes.applyBulkAction(OPERATOR, chat.id, "cancel-queued");
  await model.answer("A", done("A"));
  await chat.rests();
  expect(await cardOf(chat)).toMatchObject({ completed: 1, failed: 0, cancelled: 2 });

  await engine().outcomes.applyBulkAction(OPERATOR, chat.id, "retry-cancelled");
  await chat.rests();
  expect(noticesRead(skein)).toEqual([expect.stringContaining("A,B,C")]);
});

test.each(["", " through a crash"])(
  "a workflow ends only once its unfinished children are disposed of%s",
  async (crashes) => {
    const closing = gate();
    const skein = await startWithWorkflows(
      { chat: runs('ask("Slow"); return (await ask("Quick")).summary;') },
      { tools: [connector(() => closing.pass()).tool] },
    );
    const { chat, model } = skein;
    await chat.send("Go.");
    await model.answer("Slow", call("connect"));
    await model.next("Slow");
    await model.answer("Quick", done("First."));
    await closing.reached;
    expect(await cardOf(chat)).toMatchObject({ status: "running" });
    if (crashes) await skein.crash();
    closing.open();
    expect((await answerIn(chat)).text).toBe("First.");
    expect(await chat.statuses()).toEqual(["cancelled", "completed"]);
  },
);

test("a failed cleanup is reported beside the result, which stands, and not through a link", async () => {
  const skein = await finished(
    { chat: runs('return (await ask("A")).summary;'), A: inTurn(call("connect"), done("Found.")) },
    { tools: [connector(() => Promise.reject(new Error("It is stuck"))).tool] },
  );
  const cleanupError = expect.stringMatching(/Cleanup failed for 1 child.*"A".*It is stuck/);
  const answer = await answerIn(skein.chat);
  expect(answer.isError).toBe(false);
  expect(answer.text.split("\n\n")).toEqual(["Found.", cleanupError]);
  expect(await cardOf(skein.chat)).toMatchObject({ status: "completed", cleanupError });
  expect(await shownByLink(skein)).not.toContain("It is stuck");
});
