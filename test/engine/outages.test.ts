import { expect, onTestFinished, test } from "vitest";
import { startModel, type Reply } from "@/e2e/support/model";
import { EMPTY_TRACKS, mergeTimelineUpdate } from "@/lib/client/timeline/tracks";
import { MAX_HOLD_MS, MAX_TURN_CRASHES } from "@/lib/domain/limits";
import { OPERATOR } from "@/lib/domain/principal";
import type { Reader } from "@/lib/domain/shares";
import { answerIn, runs, startWithWorkflows } from "../workflows/support";
import {
  done,
  eventually,
  expectEdgeLimits,
  hurriedTries,
  labels,
  startSkein,
  type Request,
} from "./harness";
import { linkTo } from "./harness/team";

const refusal = (status: number, message: string, headers = {}) => ({
  status,
  headers,
  body: { error: { message } },
});
const DOWN = refusal(503, "Out to lunch");
const HOLD = { cause: expect.stringContaining("Out to lunch"), nextTryAt: expect.any(Number) };

const outagePause = (words: RegExp) => ({
  status: "paused",
  busy: false,
  error: null,
  pause: { reason: "outage", message: expect.stringMatching(words) },
});

/** A model that has answered once, and that fails every request while `state.failure` is set. */
async function start(options: Parameters<typeof startSkein>[1] = {}, hasAnswered = true) {
  const state: { failure?: Reply; aheadMs: number } = { aheadMs: 0 };
  const script = ({ agent }: Request) =>
    state.failure ?? (agent === "chat" || agent === "probe" ? "Noted." : done("Done."));
  const skein = await startSkein(
    { "*": script, probe: script },
    { clock: { ...hurriedTries, now: () => Date.now() + state.aheadMs }, ...options },
  );
  if (hasAnswered) {
    await skein.chat.send("Hello");
    await skein.chat.rests();
  }
  const probes = () => skein.model.requests("probe").length;
  async function afterProbes(count: number) {
    const expected = probes() + count;
    await eventually(probes).toBeGreaterThanOrEqual(expected);
  }
  return { ...skein, state, afterProbes };
}

/** A connection that an admin has saved. Unlike the harness's own, it is the same after a restart. */
async function savedConnection(
  skein: Awaited<ReturnType<typeof start>>,
  answer: (key?: string) => Reply,
) {
  const server = await startModel(({ headers }) => answer(headers.authorization));
  onTestFinished(() => server.close());
  const save = (apiKey: string) =>
    skein.models().save(OPERATOR, "saved", { baseUrl: server.baseUrl, model: "m", apiKey });
  await save("first-key");
  await skein.chats().update(OPERATOR, skein.chat.id, { model: "saved/m" });
  return { save, requests: server.requests };
}

test("100 children wait out an outage with no slot, say why, and all complete", async () => {
  const skein = await start();
  const { chat, model, state, engine, afterProbes } = skein;
  state.failure = DOWN;
  await Promise.all(labels(100).map((label) => chat.start(label)));
  const held = { status: "queued", activity: "Waiting for the model", hold: HOLD };
  await eventually(chat.children).toMatchObject(Array(100).fill(held));
  expect(await chat.state()).toMatchObject({ busy: true, pause: null, hold: HOLD });
  await eventually(() => engine().inUse().slots).toBe(0);
  const ownCalls = () => model.requests().filter(({ agent }) => agent !== "probe").length;
  const callsBefore = ownCalls();
  expect(callsBefore).toBeLessThan(100);
  await afterProbes(6);
  expect(ownCalls()).toBe(callsBefore);

  state.failure = undefined;
  await chat.reaches({ status: "idle", busy: false, hold: undefined });
  expect(await chat.statuses()).toEqual(Array(100).fill("completed"));
  expect(await chat.notices()).toHaveLength(100);
  expectEdgeLimits(skein);
});

test.each([
  ["no credit", refusal(429, "insufficient_quota"), /no credit/],
  ["a wrong key", refusal(401, "Who?"), /refused the API key/],
  ["a key that is denied everything", refusal(403, "Disabled"), /denied access/],
  ["a wait of a day", refusal(429, "Quota", { "retry-after": "86400" }), /1,440 minutes/],
])("%s pauses the tree at once, and Resume completes every child", async (_, failure, words) => {
  const { chat, model, state } = await start({ limits: { maxRunning: 2 } });
  state.failure = failure;
  await Promise.all(labels(10).map((label) => chat.start(label)));
  await chat.reaches(outagePause(words));
  expect(await chat.statuses()).toEqual(Array(10).fill("paused"));
  expect(model.requests().length).toBeLessThan(10);

  state.failure = undefined;
  await chat.resume();
  await chat.reaches({ status: "idle", busy: false });
  expect(await chat.statuses()).toEqual(Array(10).fill("completed"));
});

test.each(["restart", "crash"] as const)("held work goes on by itself after a %s", async (how) => {
  const skein = await start({ limits: { resumeAttempts: 0 } });
  const { chat, state } = skein;
  await savedConnection(skein, () => state.failure ?? done("Done."));
  const first = await chat.start("First", { delivery: "caller" });
  await first.reaches({ status: "completed" });
  state.failure = DOWN;
  const child = await chat.start("A", { delivery: "caller" });
  await child.reaches({ hold: HOLD });
  const { since } = (await child.state()).hold!;

  state.aheadMs = -MAX_HOLD_MS;
  await skein[how]();
  expect(await child.state()).toMatchObject({ busy: true, hold: HOLD });
  expect((await child.state()).hold!.since).toBeLessThanOrEqual(since);
  state.failure = undefined;
  await child.reaches({ status: "completed", attempts: [] });
});

test("after an hour the tree pauses and probes no more, and a message continues it", async () => {
  const { chat, state, engine, afterProbes } = await start();
  state.failure = DOWN;
  await chat.send("Go");
  await chat.reaches({ status: "running", busy: true, hold: HOLD });
  state.aheadMs = MAX_HOLD_MS / 2;
  await afterProbes(6);
  expect(await chat.state()).toMatchObject({ busy: true });
  state.aheadMs = MAX_HOLD_MS;
  await chat.reaches({ ...outagePause(/down for an hour.*Out to lunch/), hold: undefined });
  await eventually(() => engine().timers.leftMs).toBeUndefined();

  state.failure = undefined;
  await chat.send("Now?");
  await chat.reaches({ status: "idle", busy: false });
});

test("a model that has never answered pauses the tree after five tries", async () => {
  const { chat, model, state } = await start({}, false);
  state.failure = DOWN;
  await chat.send("Go");
  await chat.reaches(outagePause(/never answered.*Out to lunch/));
  expect(model.requests()).toHaveLength(5);
});

test("a pause outlasts a restart, and ends when the connection is mended", async () => {
  const skein = await start();
  const { save, requests } = await savedConnection(skein, (key) =>
    key === "Bearer right-key" ? "Back." : refusal(401, "Who?"),
  );
  await skein.chat.send("Go");
  await skein.chat.reaches(outagePause(/refused the API key/));
  await skein.restart();
  await skein.chat.reaches(outagePause(/refused the API key/));
  await save("right-key");
  await skein.chat.reaches({ status: "idle" });
  expect(requests).toHaveLength(2);
});

test("a mended connection leaves a spent budget spent", async () => {
  const skein = await start({ limits: { budgetCalls: 1 } });
  const { chat, model } = skein;
  const child = await chat.start("A");
  await child.reaches({ pause: { reason: "budget" } });
  const { save } = await savedConnection(skein, (key) =>
    key === "Bearer right-key" ? "Back." : refusal(401, "Who?"),
  );
  await chat.send("Go");
  await chat.reaches(outagePause(/refused the API key/));
  await save("right-key");
  await eventually(chat.texts).toContain("Back.");
  await chat.reaches({ pause: { reason: "budget" } });
  expect(model.requests("A")).toEqual([]);
});

test("crashes while its foreground child is held do not stop a chat's turn", async () => {
  const skein = await start({ chat: { delegation: "foreground" } });
  const { chat, state, engine } = skein;
  await savedConnection(skein, () => state.failure ?? done("Done."));
  state.failure = DOWN;
  const child = await chat.start("A");
  await child.reaches({ hold: HOLD });
  for (let crashes = 0; crashes < MAX_TURN_CRASHES; crashes++) {
    await eventually(() => engine().manager.isBusy).toBe(false);
    await skein.crash();
  }
  expect(await chat.state()).toMatchObject({ status: "running", error: null, hold: HOLD });
});

test("a new key in the environment continues a paused tree at the next start", async () => {
  const { chat, state, restart } = await start();
  state.failure = refusal(401, "Who?");
  await chat.send("Go");
  await chat.reaches(outagePause(/refused the API key/));
  state.failure = undefined;
  await restart();
  await chat.reaches({ status: "idle" });
});

test("an outage holds only its own model, and a held chat goes on when given another", async () => {
  const skein = await start();
  const { chat, chats, newChat } = skein;
  await savedConnection(skein, () => refusal(503, "Out to lunch", { "retry-after": "600" }));
  await chat.send("Go");
  await chat.reaches({ hold: HOLD });
  const other = await newChat({ model: "openai/mock" });
  await other.send("Hi");
  await eventually(other.texts).toEqual(["Hi", "Noted."]);
  await chats().update(OPERATOR, chat.id, { model: "openai/mock" });
  await chat.reaches({ status: "idle", hold: undefined });
});

test.each([
  ["server errors", DOWN, 5],
  ["server errors that ask for a wait", refusal(503, "Later", { "retry-after": "6" }), 5],
  ["a denial", refusal(403, "Flagged"), 1],
])("a request that meets %s while the probe succeeds fails alone", async (_, failure, tries) => {
  const { chat, model } = await startSkein(
    { Bad: failure, "*": done("Done."), chat: "Noted." },
    { clock: hurriedTries },
  );
  for (const label of ["Bad", "Good"]) await chat.start(label);
  await chat.reaches({ status: "idle", busy: false });
  expect(await chat.statuses()).toEqual(["failed", "completed"]);
  expect(model.requests("Bad")).toHaveLength(tries);
});

test("one request that is told to wait holds no other, but two hold the rest", async () => {
  const later = refusal(503, "Out to lunch", { "retry-after": "600" });
  const { chat, model } = await startSkein({ "*": later, Good: done("Done."), chat: "Noted." });
  await (await chat.start("A")).reaches({ hold: HOLD });
  await (await chat.start("Good", { delivery: "caller" })).reaches({ status: "completed" });
  for (const label of ["B", "C"]) await (await chat.start(label)).reaches({ hold: HOLD });
  expect(model.requests().map(({ agent }) => agent)).toEqual(["A", "Good", "B"]);
});

test("Stop ends a wait, and cancelling the last held child lifts the pause", async () => {
  const { chat, state, engine } = await start();
  state.failure = DOWN;
  await chat.send("Go");
  await chat.reaches({ hold: HOLD });
  expect(await chat.stop()).toMatchObject({ pause: { reason: "stopped" }, hold: undefined });
  await eventually(() => engine().timers.leftMs).toBeUndefined();

  state.failure = refusal(401, "Who?");
  const child = await chat.start("A", { delivery: "caller" });
  await child.reaches(outagePause(/API key/));
  await child.stop();
  state.failure = undefined;
  await (await chat.start("B", { delivery: "caller" })).reaches({ status: "completed" });
});

test("a held foreground child keeps its chat's turn open, and people can talk meanwhile", async () => {
  const { chat, state, chats } = await start({ chat: { delegation: "foreground" } });
  state.failure = DOWN;
  const child = await chat.start("A");
  await child.reaches({ hold: HOLD, workingSince: null });
  await chat.send("Go");
  await eventually(async () => (await chat.texts("agent")).at(-1)).toBe("Go");
  await chats().update(OPERATOR, chat.id, { answers: "mentioned" });
  await chat.send("Between us");
  await eventually(async () => (await chat.messages()).at(-1)).toMatchObject({
    text: "Between us",
    pending: false,
  });
  expect(await chat.state()).toMatchObject({ status: "running", busy: true });
  state.failure = undefined;
  await child.reaches({ status: "completed" });
  await chat.reaches({ status: "idle" });
});

test("a workflow's children are held, and its script sees no failure", async () => {
  let failure: Reply | undefined = DOWN;
  const script = 'return (await Promise.all([ask("A"), ask("B")])).map((one) => one.summary);';
  const { chat } = await startWithWorkflows(
    {
      chat: runs(script),
      "*": ({ agent }) => failure ?? done(agent),
      probe: () => failure ?? "Hi.",
    },
    { clock: hurriedTries },
  );
  await chat.send("Go");
  await eventually(chat.children).toMatchObject([{ hold: HOLD }, { hold: HOLD }]);
  failure = undefined;
  expect(await answerIn(chat)).toMatchObject({
    isError: false,
    text: expect.stringMatching(/"A",\s*"B"/),
  });
});

test("a summary waits for the model too", async () => {
  const { chat, model, models, state } = await start();
  for (const word of ["one ", "two ", "three "]) {
    await chat.send(word.repeat(4_000));
    await chat.rests();
  }
  await models().setOverride(OPERATOR, { model: "openai/mock", contextTokens: 12_000 });
  state.failure = DOWN;
  await chat.send("Go");
  await chat.reaches({ busy: true, hold: HOLD });
  expect(model.requests("chat").at(-1)!.system).toContain("You write the memory");
  state.failure = undefined;
  await chat.reaches({ status: "idle", error: null });
});

test("a chat that opens during an outage is named once the model is back", async () => {
  let titleCalls = 0;
  const titles = () => (++titleCalls === 1 ? refusal(401, "Who?") : "Lunch plans");
  const { chat, state } = await start({ titles }, false);
  state.failure = refusal(401, "Who?");
  await chat.send("Where shall we eat?");
  await chat.reaches(outagePause(/API key/));
  await eventually(() => titleCalls).toBe(1);
  state.failure = undefined;
  await chat.resume();
  await chat.reaches({ status: "idle", title: "Lunch plans" });
});

test("the timeline and exports show the cause and the next try, and a link only the try", async () => {
  const skein = await start();
  const { chat, state, engine } = skein;
  state.failure = DOWN;
  const child = await chat.start("A");
  await child.reaches({ hold: HOLD });

  async function seenBy(reader: Reader) {
    const timeline = await engine().timelines.read(reader, chat.id);
    const span = mergeTimelineUpdate(EMPTY_TRACKS, timeline).byId.get(child.id)!.spans.at(-1);
    const files: string[] = [];
    for (const format of ["markdown", "json"] as const) {
      const { pieces } = await engine().exports.open(async () => reader, chat.id, format);
      let text = "";
      for await (const piece of pieces) text += piece;
      files.push(text);
    }
    return { timeline, span, files, snapshot: await engine().sessions.snapshot(reader, chat.id) };
  }
  const outage = { kind: "outage", to: null, nextTryAt: HOLD.nextTryAt };
  expect(await seenBy(OPERATOR)).toMatchObject({
    span: { ...outage, error: HOLD.cause },
    files: [expect.stringMatching(/next try at[^]*Out to lunch/), HOLD.cause],
  });
  for (const live of [true, false]) {
    const seen = await seenBy(await linkTo(skein, { live, detail: "full" }));
    expect(seen.span).toMatchObject(outage);
    expect(seen.snapshot.cards).toMatchObject([{ hold: { ...HOLD, cause: null } }]);
    expect(JSON.stringify(seen)).not.toContain("lunch");
  }

  state.aheadMs = MAX_HOLD_MS;
  await chat.reaches(outagePause(/Out to lunch/));
  expect(await seenBy(OPERATOR)).toMatchObject({
    span: { kind: "paused" },
    files: [HOLD.cause, HOLD.cause],
  });
  expect(JSON.stringify(await seenBy(await linkTo(skein, {})))).not.toContain("lunch");
});
