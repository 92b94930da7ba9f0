import { describe, expect, test } from "vitest";
import { OPERATOR } from "@/lib/domain/principal";
import { MAX_OPEN_TRIALS_PER_CHILD } from "@/lib/domain/trials";
import {
  call,
  calls,
  delegate,
  done,
  inTurn,
  PATIENCE,
  problem,
  startSkein,
  type Scripts,
} from "../engine/harness";
import { startWorkspace } from "../workspace/support";
import { trialsIn } from "./support";

const SCORE = { type: "object", properties: { score: { type: "integer" } }, required: ["score"] };
const score = (value: number) => call("final_output", { score: value });
const COMPLETED = { status: "completed" };

/** A chat whose child A has scored 1. */
async function scored(scripts: Scripts = {}, options = {}) {
  const skein = await startWorkspace({}, { chat: "Noted.", A: score(1), ...scripts });
  const child = await skein.chat.start("A", { schema: SCORE, ...options });
  await child.reaches(COMPLETED);
  await skein.chat.rests();
  return { ...skein, ...trialsIn(skein), child };
}

describe("a trial", () => {
  test("runs with its original's tools and schema, and its parent learns nothing", async () => {
    const tools = ["read_file", "send_message"];
    const { chat, child, model, engine, tryAgain, compare, lastResult } = await scored(
      {},
      { tools },
    );
    const before = await chat.messages("all");
    const trial = await tryAgain(child, "T");
    const first = await model.answer("T", call("send_message", { to: "parent", text: "Hello." }));
    expect(first.body.tools).toEqual(model.requests("A")[0]!.body.tools);
    const second = await model.next("T");
    expect(await lastResult(trial)).toMatchObject({ isError: true, text: /runs apart/ });
    second.reply(score(2));
    await trial.reaches(COMPLETED);

    // Continuing it keeps the schema, and still tells nobody.
    await trial.send("Once more.");
    await model.answer("T", score(3));
    await chat.rests();
    expect(await chat.messages("all")).toEqual(before);
    expect(model.requests("chat")).toHaveLength(1);
    expect(await chat.children()).toMatchObject([{ id: child.id, result: { score: 1 } }]);
    expect((await chat.snapshot()).cards).toMatchObject([
      { id: child.id, trials: [{ id: trial.id, status: "completed", steps: 3 }] },
    ]);
    const { outcomes, timelines } = engine();
    expect((await outcomes.results(OPERATOR, chat.id)).results).toHaveLength(1);
    expect((await outcomes.receipts(OPERATOR, chat.id)).receipts).toHaveLength(1);
    expect((await timelines.read(OPERATOR, chat.id)).lanes).toHaveLength(2);
    expect((await chat.state()).treeUsage.calls).toBe(5);
    expect(await compare(child)).toMatchObject({
      fields: ["score"],
      original: { task: "Task A.", result: { score: 1 }, usage: { calls: 1 }, toolCalls: [] },
      trials: [
        {
          task: "Task T.",
          result: { score: 3 },
          toolCalls: [{ name: "send_message", isError: true }],
        },
      ],
    });
  });

  test("is out of its parent's reach, and of a bulk retry's", async () => {
    const skein = await startWorkspace();
    const { chat, model, engine, begin } = skein;
    const text = async (name: string, args = {}) => {
      await begin(name, args);
      const { toolAnswers } = await model.answer("chat", "Done.");
      await chat.reaches({ status: "idle" });
      return toolAnswers.at(-1);
    };
    const child = await chat.start("A", { delivery: "caller" });
    const trial = await trialsIn(skein).tryAgain(child, "T");
    await model.next("T");
    expect(await text("list_agents")).not.toContain(trial.id);
    expect(await text("agent_result", { id: trial.id })).toMatch(/no child/);
    expect(await text("cancel_agent", { id: trial.id })).toMatch(/no child/);
    expect(await text("send_message", { to: trial.id, text: "Hi." })).toMatch(/runs apart/);
    await chat.stop("tree");
    await trial.reaches({ status: "cancelled" });
    await child.reaches({ status: "cancelled" });
    const { changed } = await engine().outcomes.applyBulkAction(
      OPERATOR,
      chat.id,
      "retry-cancelled",
    );
    expect(changed).toEqual([child.id]);
  });

  test("goes on when an agent cancels a child above it", async () => {
    const skein = await startWorkspace({}, { G: done("Old.") });
    const { chat, model, begin } = skein;
    const child = await chat.start("A", { delivery: "caller" });
    await model.answer("A", delegate("G"));
    const trial = await trialsIn(skein).tryAgain(await child.child("G"), "T");
    const request = await model.next("T");
    await begin("cancel_agent", { id: child.id });
    await child.reaches({ status: "cancelled" });
    request.reply(done("New."));
    await trial.reaches(COMPLETED);
  });

  test("of a fork inherits what the fork did, on the model that is asked for", async () => {
    const { chat, model, start } = await scored({ F: done("Old.") });
    const fork = await chat.start("F", { provider: "fork" });
    await fork.reaches(COMPLETED);
    await chat.rests();
    const other = `${(await chat.state()).model}-other`;
    const [trial] = await start({ children: [{ id: fork.id }], model: other });
    await trial!.reaches({ ...COMPLETED, model: other });
    const [first, second] = model.requests("F").map(({ body }) => body);
    const inherited = (await fork.messages("agent")).findIndex(({ notes }) => notes.task);
    expect(inherited).toBeGreaterThan(1);
    expect(second!.messages.slice(0, inherited + 1)).toEqual(
      first!.messages.slice(0, inherited + 1),
    );
    expect(second!.model).not.toBe(first!.model);
  });

  test("delegates and survives a crash, and a retry within it stops there", async () => {
    const { chat, child, model, crash, tryAgain, compare } = await scored();
    const trial = await tryAgain(child, "T");
    await model.answer("T", delegate("G"));
    await model.answer("T", "Waiting.");
    await model.next("G");
    await expect.poll(() => trial.texts(), PATIENCE).toContain("Waiting.");
    await crash();
    const helper = await trial.child("G");
    await model.next("G");
    await helper.stop();
    await model.answer("T", score(2));
    await trial.reaches(COMPLETED);
    await expect(tryAgain(helper, "U")).rejects.toMatchObject(problem(409, /part of a trial/));
    expect((await chat.snapshot()).cards).toHaveLength(1);
    await helper.resume();
    await model.answer("G", done("Helped."));
    await model.answer("T", score(3));
    await chat.rests();
    expect((await compare(child)).trials).toMatchObject([{ result: { score: 3 } }]);
    expect(await chat.notices()).toHaveLength(1);
    expect(model.requests("chat")).toHaveLength(1);
  });

  test("asks in the chat, and is stopped and closed when it is discarded", async () => {
    const { chat, child, tryAgain, discard, compare, adopt } = await scored({
      T: call("ask_user", { question: "Which?" }),
    });
    const trial = await tryAgain(child, "T");
    await chat.reaches({ asks: [{ asker: { name: "A (trial 1)" } }] });
    await expect(adopt(trial)).rejects.toMatchObject(problem(409, /has not completed/));
    await discard(trial);
    await discard(trial);
    await chat.reaches({ openAsks: 0, busy: false });
    expect((await compare(child)).trials).toEqual([]);
    await expect(trial.resume()).rejects.toMatchObject(problem(409, /discarded/));
    await expect(trial.send("Go on.")).rejects.toMatchObject(problem(409, /discarded/));
  });

  test("is refused for an external agent", async () => {
    const run = () => new Promise<never>(() => {});
    const externalAgents = [{ name: "coder", identity: "1", description: "", trusted: false, run }];
    const skein = await startSkein({}, { deps: () => ({ externalAgents }) });
    const child = await skein.chat.start("A", { provider: "coder" });
    await expect(trialsIn(skein).tryAgain(child, "T")).rejects.toMatchObject(
      problem(409, /"A" is an external agent/),
    );
  });

  test("starts once for one key, all or none, and within its limits", async () => {
    const { chat, child, start, compare, discard } = await scored();
    const one = { children: [{ id: child.id }] };
    const [[first], [again]] = await Promise.all([start(one, "key"), start(one, "key")]);
    expect(again!.id).toBe(first!.id);
    const tooMany = { children: Array(MAX_OPEN_TRIALS_PER_CHILD).fill({ id: child.id }) };
    await expect(start(tooMany)).rejects.toMatchObject(problem(409, /limit of 5 open trials/));
    expect((await compare(child)).trials).toHaveLength(1);
    await discard(first!);
    expect(await start(tooMany)).toHaveLength(MAX_OPEN_TRIALS_PER_CHILD);
    await expect(start({ children: [{ id: chat.id }] })).rejects.toMatchObject(
      problem(409, /a chat/),
    );
    await expect(start({ ...one, model: "none/x" })).rejects.toMatchObject({ status: 400 });
  });
});

describe("adopting a trial", () => {
  test("gives the child its result with no model call, and the parent one notice", async () => {
    const { chat, child, model, tryAgain, adopt, compare, discard } = await scored({ T: score(2) });
    const trial = await tryAgain(child, "T");
    await trial.reaches(COMPLETED);
    await Promise.all([adopt(trial), adopt(trial)]);
    await child.reaches({ activationNumber: 2, openedBy: "adoption", result: { score: 2 } });
    await chat.rests();
    await adopt(trial);
    const notices = await chat.notices();
    expect(notices).toHaveLength(2);
    expect(notices[1]!.text).toMatch(/A person ran it again.*\nResult: {"score":2}/);
    expect(model.requests().map(({ agent }) => agent)).toEqual(["A", "chat", "T", "chat"]);
    expect((await child.messages()).find(({ notes }) => notes.adopted)).toMatchObject({
      author: { kind: "person" },
      text: expect.stringMatching(/comes from trial 1.*\n\nTask T\.$/),
    });
    expect(await compare(child)).toMatchObject({
      original: { result: { score: 1 } },
      trials: [{ state: "adopted", filesError: null }],
    });
    await expect(discard(trial)).rejects.toMatchObject(problem(409, /adopted/));
  });

  test("waits for the original to end, whose conversation can then be continued", async () => {
    const skein = await startWorkspace({}, { chat: "Noted.", T: done("New.") });
    const { tryAgain, adopt } = trialsIn(skein);
    const child = await skein.chat.start("A");
    await skein.model.answer("A", calls(["ask_user", { question: "Which?" }]));
    await child.reaches({ status: "waiting" });
    const trial = await tryAgain(child, "T");
    await trial.reaches(COMPLETED);
    await expect(adopt(trial)).rejects.toMatchObject(problem(409, /original is still at work/));
    await child.stop();
    await child.reaches({ status: "cancelled" });
    await adopt(trial);
    await child.reaches({ result: { summary: "New." } });
    await child.send("Task B.");
    await skein.model.answer("B", done("Later."));
    await child.reaches({ activationNumber: 3, result: { summary: "Later." } });
  });

  test("ends the doubt that the original's failed tools had raised", async () => {
    const A = inTurn(call("read_file", { path: "none" }), score(1));
    const { chat, child, engine, tryAgain, adopt } = await scored({ A, T: score(2) });
    const oddOnes = async () => (await engine().oddOnes.find(OPERATOR, chat.id)).oddOnes;
    const trial = await tryAgain(child, "T");
    await trial.reaches(COMPLETED);
    expect(await oddOnes()).toMatchObject([{ childId: child.id, reasons: [{ kind: "tool" }] }]);
    await adopt(trial);
    await child.reaches({ ...COMPLETED, openedBy: "adoption" });
    expect(await oddOnes()).toEqual([]);
  });

  test("climbs through a finished parent", async () => {
    const P = inTurn(delegate("G"), "Waiting.", done("Old sum."), done("New sum."));
    const skein = await startWorkspace({}, { chat: "Noted.", P, T: done("New.") });
    const { chat, model } = skein;
    const { tryAgain, adopt } = trialsIn(skein);
    const parent = await chat.start("P");
    await parent.reaches({ tail: "Waiting." });
    await model.answer("G", done("Old."));
    await parent.reaches(COMPLETED);
    const trial = await tryAgain(await parent.child("G"), "T");
    await trial.reaches(COMPLETED);
    await chat.rests();
    expect(await parent.state()).toMatchObject({ activationNumber: 1 });
    await adopt(trial);
    await parent.reaches({ activationNumber: 2, result: { summary: "New sum." } });
    expect(model.requests("P").at(-1)!.userTexts.join()).toContain('{"summary":"New."}');
    expect(await chat.notices()).toHaveLength(2);
  });

  test("of several of a workflow's children replays it once", async () => {
    const scripts = { A: done("a"), B: done("b"), T: done("t"), U: done("u") };
    const skein = await startWorkspace({}, scripts);
    const { chat, model, session } = skein;
    const { tryAgain, adopt } = trialsIn(skein);
    const script = 'return await Promise.all([agent("Task A."), agent("Task B.")]);';
    await skein.invoke("workflow", { script });
    const [a, b] = (await chat.children()).map(({ id }) => session(id));
    const trials = [await tryAgain(a!, "T"), await tryAgain(b!, "U")];
    await chat.rests();
    await adopt(...trials);
    const request = await model.answer("chat", "Noted.");
    await chat.rests();
    expect(request.userTexts.at(-1)).toMatch(/"t\\".*"u\\"/);
    expect((await chat.messages("all")).filter(({ notes }) => notes.replayed)).toHaveLength(1);
  });
});
