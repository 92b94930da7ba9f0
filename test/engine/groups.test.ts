import { describe, expect, test } from "vitest";
import { FIRST_DEFERRAL_MS } from "@/lib/domain/limits";
import { OPERATOR } from "@/lib/domain/principal";
import { nodeClock } from "@/lib/platform/node/clock";
import type { Clock } from "@/lib/util/clock";
import {
  BROKEN,
  brief,
  call,
  calls,
  delegateAll,
  done,
  eventually,
  inTurn,
  labels,
  problem,
  startSkein,
  type Skein,
  type TestSession,
} from "./harness";
import { isSummary, limitedTo, sizeOf } from "./harness/context";

const MINUTE_MS = 60_000;

const delegateWith = (...wakes: (string | undefined)[]) =>
  calls(...wakes.map((wake, at): [string, object] => ["delegate", { ...brief(`C${at}`), wake }]));

/** A wait of a minute or more ends only when the test lets that much time pass. */
function skippingClock() {
  let skippedMs = 0;
  const waits = new Set<{ at: number; callback: () => void }>();
  const clock: Clock = {
    ...nodeClock,
    now: () => Date.now() + skippedMs,
    after(ms, callback) {
      if (ms < MINUTE_MS) return nodeClock.after(ms, callback);
      const wait = { at: skippedMs + ms, callback };
      waits.add(wait);
      return () => void waits.delete(wait);
    },
  };
  function skip(minutes: number) {
    skippedMs += minutes * MINUTE_MS;
    for (const wait of waits) if (wait.at <= skippedMs && waits.delete(wait)) wait.callback();
  }
  return { clock, skip };
}

/** What a test does with a parent whose children `C0`, `C1`… wait for it to answer for them. */
function steer({ model }: Skein, parent: TestSession, name = "chat") {
  const end = async (label: string, reply: object, status: string) => {
    await model.answer(label, reply as never);
    await (await parent.child(label)).reaches({ status });
  };
  return {
    finish: async (...names: string[]) => {
      for (const label of names) await end(label, done(`result of ${label}`), "completed");
    },
    fail: (label: string) => end(label, BROKEN, "failed"),
    /** Waits until the parent has stored this many replies. */
    hasReplied: (count: number) =>
      eventually(async () => (await parent.state()).usage.calls).toBe(count),
    /** How many notices each of the parent's requests held. */
    noticesRead: () => model.requests(name).map(({ notices }) => notices.length),
  };
}

async function fanOut(first: object, options: Parameters<typeof startSkein>[1] = {}) {
  const skein = await startSkein({ chat: inTurn(first as never, "Waiting.") }, options);
  const steered = steer(skein, skein.chat);
  await skein.chat.send("Go");
  await steered.hasReplied(2);
  return { ...skein, ...steered };
}

describe.each(["background", "foreground"] as const)("in the %s", (delegation) => {
  const options = { chat: { delegation } };

  test("each of four children wakes the parent", async () => {
    const { finish, hasReplied, noticesRead } = await fanOut(delegateAll(labels(4)), options);
    for (const [at, label] of labels(4).entries()) {
      await finish(label);
      await hasReplied(at + 3);
    }
    expect(noticesRead()).toEqual([0, 0, 1, 2, 3, 4]);
  });

  test("five wake it once, though each notice is stored as its child ends", async () => {
    const { chat, finish, noticesRead } = await fanOut(delegateAll(labels(5)), options);
    await finish("C0", "C1", "C2", "C3");
    expect((await chat.notices()).map(({ pending }) => pending)).toEqual([true, true, true, true]);
    expect(await chat.state()).toMatchObject({ busy: true, deferral: expect.any(Object) });
    await finish("C4");
    await chat.rests();
    expect(noticesRead()).toEqual([0, 0, 5]);
    expect(await chat.state()).toMatchObject({ status: "idle", deferral: undefined });
  });

  test("children of a later turn are another group", async () => {
    const skein = await startSkein({}, options);
    const { chat, model } = skein;
    await chat.send("Go");
    await model.answer("chat", delegateAll(labels(3)));
    await model.answer("chat", "Waiting.");
    const { finish, hasReplied } = steer(skein, chat);
    await hasReplied(2);
    await chat.send("More");
    await model.answer("chat", delegateAll(labels(3, "D")));
    await model.answer("chat", "Waiting.");
    await hasReplied(4);
    await finish("D0");
    expect((await model.next("chat")).notices).toHaveLength(1);
  });

  test("a member that waits for a person leaves the chat waiting, until time runs out", async () => {
    const { clock, skip } = skippingClock();
    const { chat, model, crash, finish, hasReplied, noticesRead } = await fanOut(
      delegateAll(labels(5)),
      {
        ...options,
        clock,
      },
    );
    await model.answer("C4", call("ask_user", { question: "Which?" }));
    await finish("C0", "C1", "C2", "C3");
    await crash();
    await chat.reaches({ status: "waiting", busy: false, deferral: expect.any(Object) });
    skip(5);
    await hasReplied(3);
    expect(noticesRead()).toEqual([0, 0, 4]);
  });
});

test("a group spans the replies of a turn, and a notice during the last causes no call", async () => {
  const skein = await startSkein();
  const { chat, model } = skein;
  const { finish, noticesRead } = steer(skein, chat);
  await chat.send("Go");
  await model.answer("chat", delegateAll(["C0", "C1", "C2"]));
  await model.answer("chat", delegateAll(["C3", "C4"]));
  const waiting = await model.next("chat");
  waiting.stream("Wait");
  await finish("C0");
  waiting.reply("ing.");
  await chat.reaches({ status: "idle" });
  await finish("C1", "C2", "C3", "C4");
  await model.next("chat");
  expect(noticesRead()).toEqual([0, 0, 0, 5]);
});

test("the parent is told once when it will be woken, and once what notices are", async () => {
  const { chat, model, finish } = await fanOut(delegateAll(labels(7)));
  await finish(...labels(7));
  await chat.rests();
  const { toolAnswers, notices } = model.requests("chat").at(-1)!;
  const notes = toolAnswers.flatMap((answer) => JSON.parse(answer).note ?? []);
  expect(notes).toEqual([expect.stringMatching(/notice/), expect.stringMatching(/when all/)]);
  const { id } = await chat.child("C0");
  expect(notices[0]).toBe(
    `<agent_notice>\nChild: ${id} "C0"\nOutcome: completed\nResult: {"summary":"result of C0"}\n</agent_notice>`,
  );
  expect(notices.at(-1)).toMatch(/No person wrote this[^]*still at work: 0/);
});

test("only the first failure wakes the parent, and a cancellation is not one", async () => {
  const { chat, finish, fail, hasReplied, noticesRead } = await fanOut(delegateAll(labels(5)));
  const stopped = await chat.child("C0");
  await stopped.stop();
  await stopped.reaches({ status: "cancelled" });
  await fail("C1");
  await hasReplied(3);
  await fail("C2");
  await finish("C3", "C4");
  await chat.rests();
  expect(noticesRead()).toEqual([0, 0, 2, 5]);
});

test("wake overrides the width of the group, child by child", async () => {
  const narrow = await fanOut(delegateWith("all", "all"));
  await narrow.finish("C0", "C1");
  await narrow.chat.rests();
  expect(narrow.noticesRead()).toEqual([0, 0, 2]);

  const wide = await fanOut(delegateWith(undefined, "each", undefined, undefined, undefined));
  await wide.finish("C0", "C1");
  await wide.hasReplied(3);
  expect(wide.noticesRead()).toEqual([0, 0, 2]);
});

test("results lie unread for five minutes, then ten, whatever crashes", async () => {
  const { clock, skip } = skippingClock();
  const { chat, model, crash, finish, hasReplied, noticesRead } = await fanOut(
    delegateAll(labels(5)),
    { clock },
  );
  const waitMs = async () => {
    const { since, dueAt } = (await chat.state()).deferral!;
    return dueAt - since;
  };
  await finish("C0");
  skip(3);
  await finish("C1");
  expect(await waitMs()).toBe(FIRST_DEFERRAL_MS);
  await crash();
  skip(2);
  await hasReplied(3);
  expect(model.requests("chat")[2]!.lastUser).toMatch(/No person wrote[^]*still at work: 3/);

  await crash();
  await finish("C2");
  expect(await waitMs()).toBe(2 * FIRST_DEFERRAL_MS);
  skip(10);
  await hasReplied(4);
  expect(noticesRead()).toEqual([0, 0, 2, 3]);
});

test("whatever else calls the model takes the deferred notices along", async () => {
  const skein = await startSkein();
  const { chat, model } = skein;
  const { finish } = steer(skein, chat);
  await chat.send("Go");
  await model.answer("chat", delegateAll(labels(5)));
  const atWork = await model.next("chat");
  await finish("C0");
  atWork.reply(call("list_agents"));
  expect((await model.answer("chat", "Waiting.")).notices).toHaveLength(1);
  await chat.reaches({ status: "idle" });

  await finish("C1");
  await chat.send("How is it going?");
  const { notices, lastUser } = await model.next("chat");
  expect([notices.length, lastUser]).toEqual([2, "How is it going?"]);
});

test("talk and a quiet message leave the notices deferred", async () => {
  const { chat, chats, finish, noticesRead } = await fanOut(delegateAll(labels(5)), {
    chat: { delegation: "foreground" },
  });
  await finish("C0");
  await chat.send("For later", "quiet");
  await chats().update(OPERATOR, chat.id, { answers: "mentioned" });
  await chat.send("Lunch?");
  await eventually(chat.messages).toContainEqual(
    expect.objectContaining({ text: "Lunch?", pending: false }),
  );
  await finish("C1", "C2", "C3", "C4");
  await chat.rests();
  expect(noticesRead()).toEqual([0, 0, 5]);
});

test("Read now buys one call, and the rest of the group is deferred again", async () => {
  const { chat, sessions, engine, finish, hasReplied, noticesRead } = await fanOut(
    delegateAll(labels(5)),
  );
  const readNow = () => sessions().wake(OPERATOR, chat.id);
  await readNow();
  await finish("C0", "C1");
  await Promise.all([readNow(), readNow()]);
  await hasReplied(3);
  expect(engine().timers.leftMs).toBeUndefined();
  await finish("C2", "C3", "C4");
  await chat.rests();
  expect(noticesRead()).toEqual([0, 0, 2, 5]);
});

test("a stopped chat promises no time, and reads everything when it is resumed", async () => {
  const { chat, sessions, engine, finish, hasReplied, noticesRead } = await fanOut(
    delegateAll(labels(5)),
  );
  await finish("C0");
  await chat.stop();
  await finish("C1");
  expect([(await chat.state()).deferral, engine().timers.leftMs]).toEqual([undefined, undefined]);
  await expect(sessions().wake(OPERATOR, chat.id)).rejects.toMatchObject(problem(409, /stopped/));
  await chat.resume();
  await hasReplied(3);
  expect(noticesRead()).toEqual([0, 0, 2]);
});

test("time that runs out in a chat whose budget is spent buys no call", async () => {
  const { clock, skip } = skippingClock();
  const skein = await startSkein(
    { chat: inTurn(delegateAll(labels(5)), "Waiting.") },
    { clock, limits: { budgetCalls: 7 } },
  );
  const { chat, model } = skein;
  const { finish, hasReplied, noticesRead } = steer(skein, chat);
  await chat.send("Go");
  await hasReplied(2);
  await finish("C0");
  await model.answer("C1", call("list_agents"));
  await chat.reaches({ status: "paused", deferral: expect.any(Object) });
  skip(5);
  await chat.reaches({ status: "paused", deferral: undefined });
  expect(noticesRead()).toEqual([0, 0]);
  await chat.resume();
  await hasReplied(3);
  expect(noticesRead()).toEqual([0, 0, 1]);
});

test("a group that ends past a cap is read, once, when the cap lifts after a crash", async () => {
  const { chat, model, engine, crash, finish, noticesRead } = await fanOut(delegateAll(labels(5)));
  const setCap = (tokens: number) =>
    engine().spendingCaps.setForPerson(OPERATOR, OPERATOR.id, { tokens });
  await eventually(() => model.requests().length).toBe(7);
  await setCap(1);
  await finish(...labels(5));
  await chat.reaches({ status: "paused", pause: { reason: "cap" } });
  await crash();
  await setCap(1e9);
  await chat.reaches({ status: "idle", busy: false });
  expect(noticesRead()).toEqual([0, 0, 5]);
});

test("a group that is too long for one request is read whole, in passes", async () => {
  const firstReplies = inTurn(delegateAll(labels(8)), "");
  const { chat, model } = await startSkein({ chat: limitedTo(9_000, firstReplies) });
  await chat.send("Go");
  await chat.reaches({ status: "idle", usage: { calls: 2 } });
  const resultOf = (label: string) => `${label}: ${"word ".repeat(400)}end`;
  for (const label of labels(8)) await model.answer(label, done(resultOf(label)));
  await chat.rests();
  const sent = model.requests("chat").filter((one) => !isSummary(one) && sizeOf(one) <= 9_000);
  const isRead = (label: string) => sent.some(({ raw }) => raw.includes(resultOf(label)));
  expect(labels(8).filter(isRead)).toEqual(labels(8));
});

test("deleting a chat clears its timer", async () => {
  const { chat, chats, engine, finish } = await fanOut(delegateAll(labels(5)));
  await finish("C0");
  expect(engine().timers.leftMs).toBeGreaterThan(0);
  await chats().remove(OPERATOR, chat.id);
  expect(engine().timers.leftMs).toBeUndefined();
});

test.each([
  ["replies in text", "Waiting."],
  ["tries to finish", done("Too early")],
])("a parent that is a child, and %s, is woken once too", async (_, waiting) => {
  const skein = await startSkein({
    chat: "",
    P: inTurn(delegateAll(labels(5)), waiting, done("All five")),
  });
  const parent = await skein.chat.start("P");
  const { finish, hasReplied, noticesRead } = steer(skein, parent, "P");
  await hasReplied(2);
  await finish(...labels(5));
  await parent.reaches({ status: "completed", result: { summary: "All five" } });
  expect(noticesRead()).toEqual([0, 0, 5]);
});

test("the follow-ups of one turn are a group", async () => {
  const skein = await startSkein();
  const { chat, model } = skein;
  const { finish, hasReplied, noticesRead } = steer(skein, chat);
  await chat.send("Go");
  await model.answer("chat", delegateAll(labels(5)));
  await model.answer("chat", "Waiting.");
  await hasReplied(2);
  await finish(...labels(5));
  const followUps = (await chat.children()).map(({ id }): [string, object] => [
    "send_message",
    { to: id, text: "Check it." },
  ]);
  await model.answer("chat", calls(...followUps));
  await model.answer("chat", "Waiting.");
  await hasReplied(4);
  await finish(...labels(5));
  await model.next("chat");
  expect(noticesRead()).toEqual([0, 0, 5, 5, 10]);
});

test("a steered member stays in its group, and one that a person continues wakes at once", async () => {
  const { chat, model, finish, hasReplied, noticesRead } = await fanOut(delegateAll(labels(5)));
  const member = await chat.child("C0");
  const first = await model.next("C0");
  await member.send("Be brief.");
  first.reply("Noted.");
  await finish("C0");
  await member.send("One more thing.");
  await finish("C0");
  await hasReplied(3);
  expect(noticesRead()).toEqual([0, 0, 2]);
});

test("the children of one Retry are a group", async () => {
  const { chat, engine, fail, finish, hasReplied, noticesRead } = await fanOut(
    delegateAll(labels(5)),
  );
  await fail("C0");
  await hasReplied(3);
  for (const label of labels(5).slice(1)) await fail(label);
  await chat.rests();
  await engine().outcomes.applyBulkAction(OPERATOR, chat.id, "retry-failed");
  await finish(...labels(5));
  await chat.rests();
  expect(noticesRead()).toEqual([0, 0, 1, 5, 10]);
});

test("the parents that one Retry reopens are a group", async () => {
  const parents = labels(5, "P");
  const { chat, model, engine } = await startSkein({ chat: "" });
  for (const label of parents) {
    const parent = await chat.start(label);
    await model.answer(label, done("Nothing"));
    await parent.reaches({ status: "completed" });
    const child = await parent.start(`C${label}`);
    await model.answer(`C${label}`, BROKEN);
    await child.reaches({ status: "failed" });
  }
  await chat.rests();
  const before = model.requests("chat").length;
  await engine().outcomes.applyBulkAction(OPERATOR, chat.id, "retry-failed");
  for (const label of parents) await model.answer(`C${label}`, done("Found"));
  for (const label of parents) await model.answer(label, done("Something"));
  await chat.rests();
  const since = model.requests("chat").slice(before);
  expect(since.map(({ notices }) => notices.length)).toEqual([10]);
});
