import { expect, test } from "vitest";
import type { BulkAction } from "@/lib/domain/bulk-actions";
import { OPERATOR } from "@/lib/domain/principal";
import {
  BROKEN,
  call,
  delegateAll,
  done,
  eventually,
  gate,
  inTurn,
  labels,
  startSkein,
  type Request,
  type Skein,
  type TestSession,
} from "./harness";

const applyToAll = ({ engine, chat }: Skein, action: BulkAction) =>
  engine().outcomes.applyBulkAction(OPERATOR, chat.id, action);
const runsOf = async (session: TestSession) => (await session.state()).activationNumber;

/** Every `found-…` that an agent has been told of. */
const findings = ({ notices }: Request) =>
  [...new Set(notices.join().match(/found-\w+/g))].toSorted();
const passesOn = (request: Request) => done(findings(request).join(" ") || "Nothing.");

/** Each of these has finished before the one beneath it starts. */
async function chain({ chat }: Skein, ...names: string[]) {
  const sessions: TestSession[] = [];
  for (const name of names) {
    sessions.push(await (sessions.at(-1) ?? chat).start(name));
    await chat.rests();
  }
  return sessions as [TestSession, TestSession, TestSession];
}

test("after Retry all failed, each finished lead reopens once with its schema, and the chat hears every result", async () => {
  const schema = { type: "object", properties: { all: { type: "array" } }, required: ["all"] };
  const leads = labels(3, "L");
  let isMended = false;
  const skein = await startSkein({
    chat: "Noted.",
    L1W2: () => (isMended ? undefined : BROKEN),
    "*"(request) {
      const { agent, called } = request;
      if (agent.includes("W"))
        return isMended || /W0|L2/.test(agent) ? done(`found-${agent}`) : BROKEN;
      if (called.length === 0) return delegateAll(labels(3, `${agent}W`));
      return call("final_output", { all: findings(request) });
    },
  });
  const { chat, model } = skein;
  for (const lead of leads) await chat.start(lead, { schema });
  await chat.rests();

  isMended = true;
  expect((await applyToAll(skein, "retry-failed")).changed).toHaveLength(4);
  await eventually((await chat.child("L0")).statuses).toEqual(Array(3).fill("completed"));
  expect(await chat.children()).toMatchObject(leads.map(() => ({ activationNumber: 1 })));

  await model.answer("L1W2", done("found-L1W2"));
  await chat.rests();
  expect(await chat.children()).toMatchObject([
    { activationNumber: 2, result: { all: labels(3, "found-L0W") } },
    { activationNumber: 2, result: { all: labels(3, "found-L1W") } },
    { activationNumber: 1 },
  ]);
  expect(await chat.notices()).toHaveLength(5);
  expect(findings(model.requests("chat").at(-1)!)).toHaveLength(9);
});

test.each([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14])(
  "a result climbs two finished ancestors once, with a crash after write %i",
  async (nth) => {
    let isMended = false;
    const skein = await startSkein({
      chat: "Noted.",
      Leaf: () => (isMended ? done("found-it") : BROKEN),
      "*": passesOn,
    });
    const { chat, database, model } = skein;
    const [top, middle, leaf] = await chain(skein, "Top", "Middle", "Leaf");
    isMended = true;
    await leaf.resume();
    let writes = 0;
    const lost = gate();
    database.onWrite = (run) => (++writes === nth + 1 ? lost.pass().then(run) : run());
    await lost.reached;
    await skein.crash();
    lost.open();

    await chat.rests();
    expect(findings(model.requests("chat").at(-1)!)).toEqual(["found-it"]);
    expect([await runsOf(top), await runsOf(middle)]).toEqual([2, 2]);
    expect(await chat.notices()).toHaveLength(2);
  },
);

test("an ancestor with retries at two depths reopens once, when both have reached it", async () => {
  const mended = (name: string) => inTurn(BROKEN, done(`found-${name}`));
  const skein = await startSkein({
    chat: "Noted.",
    Leaf: mended("deep"),
    Near: mended("near"),
    "*": passesOn,
  });
  const [top] = await chain(skein, "Top", "Middle", "Leaf");
  await (await top.start("Near")).rests();
  await applyToAll(skein, "retry-failed");
  await skein.chat.rests();
  expect(await top.state()).toMatchObject({
    activationNumber: 2,
    result: { summary: "found-deep found-near" },
  });
});

test("a parent that is at work reads the result itself, and its own result climbs on", async () => {
  const skein = await startSkein({
    chat: "Noted.",
    Top: passesOn,
    Leaf: inTurn(BROKEN, done("found-it")),
  });
  const { chat, model } = skein;
  const [top] = await chain(skein, "Top");
  const middle = await top.start("Middle");
  const working = await model.next("Middle");
  const leaf = await middle.start("Leaf");
  await leaf.reaches({ status: "failed" });
  await leaf.resume();
  await leaf.reaches({ status: "completed" });
  working.reply(call("list_agents"));
  const reading = await model.next("Middle");
  reading.reply(passesOn(reading));
  await chat.rests();
  expect(findings(model.requests("chat").at(-1)!)).toEqual(["found-it"]);
  expect([await runsOf(top), await runsOf(middle)]).toEqual([2, 1]);
});

test("after Stop all, Retry all cancelled runs a lead once, after its workers", async () => {
  const skein = await startSkein();
  const { chat, model } = skein;
  const lead = await chat.start("Lead");
  await model.answer("Lead", delegateAll(["Worker"]));
  await Promise.all([model.next("Lead"), model.next("Worker")]);
  await chat.stop("tree");
  await lead.reaches({ status: "cancelled" });

  expect((await applyToAll(skein, "retry-cancelled")).changed).toHaveLength(2);
  const working = await model.next("Worker");
  await lead.reaches({ status: "queued", activity: "Waiting for the retries beneath it" });
  working.reply(done("found-it"));
  expect(findings(await model.answer("Lead", done("All in.")))).toEqual(["found-it"]);
  await chat.rests();
  expect(await lead.state()).toMatchObject({ status: "completed", activationNumber: 2 });
});

test("Stop all reopens nobody, and what had been found climbs once the chat is resumed", async () => {
  const skein = await startSkein({
    chat: "Noted.",
    Top: passesOn,
    Quick: inTurn(BROKEN, done("found-it")),
    Slow: inTurn(BROKEN, undefined),
  });
  const { chat, model } = skein;
  const [top, quick] = await chain(skein, "Top", "Quick");
  await (await top.start("Slow")).rests();
  await applyToAll(skein, "retry-failed");
  await quick.reaches({ status: "completed" });
  await chat.stop("tree");
  await chat.rests();
  await skein.restart();
  expect(await runsOf(top)).toBe(1);

  await chat.resume();
  await chat.rests();
  expect(findings(model.requests("chat").at(-1)!)).toEqual(["found-it"]);
});

test("a retry that is stopped reopens nobody", async () => {
  const skein = await startSkein({
    chat: "Noted.",
    Top: passesOn,
    Leaf: inTurn(BROKEN, undefined),
  });
  const [top, leaf] = await chain(skein, "Top", "Leaf");
  await leaf.resume();
  await leaf.stop();
  await skein.chat.rests();
  expect(await runsOf(top)).toBe(1);
});
