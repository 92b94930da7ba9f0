import { expect, test } from "vitest";
import { tempFolder } from "@/e2e/support/process";
import { capInput } from "@/lib/domain/cap-requests";
import { OPERATOR } from "@/lib/domain/principal";
import { nodeClock } from "@/lib/platform/node/clock";
import { parseSettings } from "@/lib/platform/node/settings";
import type { Store } from "@/lib/store/store";
import { workspacesIn } from "../workspace/open";
import { call, done, eventually, labels, problem, startSkein, type Skein } from "./harness";
import { addPerson, linkTo } from "./harness/team";

const HUNDRED = { inputTokens: 90, outputTokens: 10 };
const LOOP = { ...call("list_agents"), usage: HUNDRED };
const YES = { text: "Yes.", usage: HUNDRED };

const capped = (words: string | RegExp = "") => ({
  status: "paused",
  busy: false,
  pause: { reason: "cap", message: expect.stringMatching(words) },
});

/** The time of day stands still until `turnTo`, which also ends the long waits that are then due. */
function calendar(first: string) {
  let now = Date.parse(first);
  const waits = new Map<() => void, number>();
  return {
    clock: {
      ...nodeClock,
      now: () => now,
      after(ms: number, callback: () => void) {
        if (ms < 3_600_000) return nodeClock.after(ms, callback);
        waits.set(callback, now + ms);
        return () => void waits.delete(callback);
      },
    },
    turnTo: (time: string) => {
      now = Date.parse(time);
      for (const [callback, dueAt] of waits) if (dueAt <= now && waits.delete(callback)) callback();
    },
  };
}

async function start(scripts = {}, limits = {}, options = {}) {
  const { clock, turnTo } = calendar("2027-01-29T12:00Z");
  const skein = await startSkein(scripts, { clock, limits, ...options });
  return { ...skein, turnTo, caps: () => skein.engine().spendingCaps };
}

async function spend(chat: Skein["chat"]) {
  await chat.send("Go");
  await chat.reaches({ status: "idle", busy: false });
}

test("a daily cap pauses a tree, says why, and lifts at midnight in UTC with nothing lost", async () => {
  const { chat, model, engine, turnTo } = await start(
    { chat: "", "*": { ...done("Found"), usage: HUNDRED } },
    { dailyTokens: 1_000, maxRunning: 1 },
  );
  await Promise.all(labels(13).map((label) => chat.start(label, { delivery: "caller" })));
  await chat.reaches(capped());
  expect((await chat.state()).pause).toEqual({
    reason: "cap",
    liftsAt: Date.parse("2027-01-30T00:00Z"),
    message:
      "The operator's chats have reached their daily cap of 1,000 tokens. Nothing is lost: work goes on at 00:00 UTC on Jan 30, 2027, or when an admin raises the cap.",
  });
  expect(model.requests()).toHaveLength(10);
  expect((await chat.children()).filter(({ status }) => status !== "completed")).toMatchObject(
    Array(3).fill({ status: "paused", activity: "Spending cap reached" }),
  );
  await eventually(() => engine().inUse().slots).toBe(0);
  const { lanes } = await engine().timelines.read(OPERATOR, chat.id);
  expect(lanes.filter(({ moments }) => moments.at(-1)?.kind === "paused")).toHaveLength(3);

  turnTo("2027-01-30T00:00Z");
  await chat.reaches({ status: "idle", busy: false });
  expect(await chat.children()).toMatchObject(Array(13).fill({ status: "completed" }));
  expect(engine().timers.leftMs).toBeUndefined();
});

test("Continue, a message, a child, a branch, a new chat, a deletion and a crash buy no call", async () => {
  const settings = parseSettings({ SKEIN_DATA: tempFolder() });
  let opened: ReturnType<typeof workspacesIn>;
  const deps = (store: Store) => (opened = workspacesIn(settings, store));
  const skein = await start({ "*": YES }, { dailyTokens: 100 }, { titles: () => "A title", deps });
  const { model, engine } = skein;
  const chat = await skein.newChat({ title: "Named" });
  await spend(chat);
  await chat.send("More");
  await chat.reaches(capped());
  expect(await chat.resume()).toMatchObject(capped());
  await chat.stop();
  await chat.resume();
  await chat.send("Please");
  await (await chat.start("A")).reaches(capped());
  await chat.reaches(capped());
  const branch = await engine().branches.create(OPERATOR, chat.id, { id: "b", seq: 2, text: "Or" });
  await skein.session(branch.id).reaches(capped());

  await skein.chats().remove(OPERATOR, chat.id);
  await opened!.workspaces.whenRemovalsDone();
  await skein.crash();
  await skein.chat.send("A chat with no title yet");
  await skein.chat.reaches(capped());
  expect(model.server.requests).toHaveLength(1);

  await skein.caps().setForPerson(OPERATOR, OPERATOR.id, { tokens: 10_000 });
  await skein.session(branch.id).reaches({ status: "idle" });
  await skein.chat.reaches({ status: "idle", title: "A title" });
});

test("a call that is cut off by deleting its chat still counts", async () => {
  const { chat, model, chats, caps } = await start();
  await chat.send("Go");
  (await model.next("chat")).stream("Twelve chars");
  await chat.streams("Twelve chars");
  await chats().remove(OPERATOR, chat.id);
  await eventually(async () => (await caps().list(OPERATOR)).team!.spent.tokens).toBeGreaterThan(3);
});

test("a cap in dollars is one person's, and a link learns neither the name nor the amount", async () => {
  const skein = await start({ chat: YES }, { dailyUsd: 0.5 });
  const price = { input: 10_000, output: 0 };
  await skein.models().setOverride(OPERATOR, { model: "openai/mock", price });
  const chat = await skein.newChat({}, await addPerson(skein, "Ada"));
  await spend(chat);
  await chat.send("Again");
  await chat.reaches(capped(/^Ada's chats have reached their daily cap of \$0\.50\./));
  await spend(skein.chat);

  const link = await linkTo(skein, {}, chat.id);
  expect((await skein.sessions().get(link, chat.id)).pause).toEqual({
    reason: "cap",
    message: "This work has reached a spending cap, and goes on once that lifts.",
  });
  const { lanes } = await skein.engine().timelines.read(link, chat.id);
  expect(lanes[0]!.moments.at(-1)).toMatchObject({ kind: "paused" });
});

test("someone at their own cap can write in a teammate's chat, and spends the teammate's", async () => {
  const skein = await start({ chat: YES }, { dailyTokens: 100 });
  const [ada, ben] = [await addPerson(skein, "Ada"), await addPerson(skein, "Ben")];
  await spend(await skein.newChat({}, ada));
  const shared = await skein.newChat({}, ben);
  await skein.chats().update(ben, shared.id, { visibility: "team" });
  await skein.sessions().send(ada, shared.id, { text: "Go" });
  await shared.reaches({ status: "idle", usage: { calls: 1 } });
  await skein.sessions().send(ada, shared.id, { text: "Again" });
  await shared.reaches(capped(/^Ben's chats/));
  expect((await skein.caps().list(ada)).people).toMatchObject([{ spent: { tokens: 100 } }]);
});

test("a pause outlives a restart, and lifts if the day turned while the server was down", async () => {
  const skein = await start({ chat: YES }, { dailyTokens: 100 });
  await spend(skein.chat);
  await skein.chat.send("Again");
  await skein.chat.reaches(capped());
  const stopped = await skein.newChat();
  await stopped.send("Go");
  await stopped.reaches(capped());
  await stopped.stop();
  await skein.restart();
  expect(await skein.chat.state()).toMatchObject(capped());

  await skein.engine().timers.close();
  skein.turnTo("2027-01-30T08:00Z");
  await skein.crash();
  await skein.chat.reaches({ status: "idle" });
  await skein.caps().setForPerson(OPERATOR, OPERATOR.id, { tokens: 1_000 });
  await stopped.resume();
  await stopped.reaches({ status: "idle" });
  expect(skein.model.requests()).toHaveLength(3);
});

test("the team's cap outlasts a day, and the message follows the cap that holds", async () => {
  const skein = await start({ chat: YES }, { dailyTokens: 100 });
  const { chat, caps, turnTo } = skein;
  await caps().setForTeam(OPERATOR, { tokens: 200 });
  await spend(chat);
  await chat.send("Again");
  await chat.reaches(capped(/daily cap/));
  await spend(await skein.newChat({}, await addPerson(skein, "Ada")));
  await chat.reaches(capped(/^The team has reached its monthly cap of 200 tokens.*Feb 1, 2027/));

  turnTo("2027-01-31T12:00Z");
  await skein.restart();
  expect(await chat.state()).toMatchObject(capped(/monthly/));
  turnTo("2027-02-01T00:00Z");
  await chat.reaches({ status: "idle" });
  expect((await caps().list(OPERATOR)).team!.spent.tokens).toBe(100);
});

test("a chat that is handed over stays paused until its former owner's cap lifts", async () => {
  const skein = await start({ chat: YES }, { dailyTokens: 100 });
  const ada = await addPerson(skein, "Ada");
  const heir = await addPerson(skein, "Ben", "admin");
  const chat = await skein.newChat({}, ada);
  await skein.chats().update(ada, chat.id, { visibility: "team" });
  await spend(chat);
  await chat.send("Again");
  await chat.reaches(capped());
  await skein.database.execute("delete from users where id = 'ada'");
  await skein.engine().chatHandover.run();
  await skein.restart();
  expect(await chat.resume()).toMatchObject({ ownerId: heir.id, ...capped(/Ada/) });

  await skein.caps().setForPerson(heir, ada.id, { tokens: 101 });
  await chat.reaches({ status: "idle" });
  expect((await skein.caps().list(heir)).people).toMatchObject([
    { name: "Ben", spent: { tokens: 100 } },
    { name: "Operator", spent: { tokens: 0 } },
    { name: "Former member", spent: { tokens: 100 } },
  ]);
});

test("lifting a cap does not renew a spent budget", async () => {
  const { chat, model, turnTo } = await start({ chat: LOOP }, { dailyTokens: 200, budgetCalls: 2 });
  await chat.send("Go");
  await chat.reaches(capped());
  await chat.resume();
  turnTo("2027-01-30T00:00Z");
  await chat.reaches({ busy: false, pause: { reason: "budget" } });
  expect(model.requests()).toHaveLength(2);
});

test("checking the caps reads nothing from the database", async () => {
  const { chat, database } = await start({ chat: YES });
  database.reads.length = 0;
  await spend(chat);
  expect(database.reads.filter(({ sql }) => /daily_usage|"settings"/.test(sql))).toEqual([]);
});

test("only admins change caps, with a version and an audit entry, and others see their own", async () => {
  const skein = await start();
  const caps = skein.caps();
  const ada = await addPerson(skein, "Ada");
  for (const refused of [
    caps.setForPerson(ada, ada.id, { usd: 1e6 }),
    caps.resetForPerson(ada, ada.id),
    caps.setForTeam(ada, { usd: 1e6 }),
    caps.removeForTeam(ada),
  ]) {
    await expect(refused).rejects.toMatchObject(problem(403, /admin/));
  }
  await expect(caps.setForPerson(OPERATOR, "team", { usd: 1 })).rejects.toMatchObject(
    problem(404, /no such person/),
  );
  await caps.setForPerson(OPERATOR, ada.id, { usd: 5, version: 0 });
  await expect(caps.setForPerson(OPERATOR, ada.id, { usd: 6, version: 0 })).rejects.toMatchObject(
    problem(409, /already exists/),
  );
  expect(await caps.list(ada)).toMatchObject({
    people: [{ id: ada.id, limit: { usd: 5, tokens: 200_000_000 }, override: { usd: 5 } }],
    team: null,
  });
  await caps.resetForPerson(OPERATOR, ada.id);
  expect((await caps.list(ada)).people).toMatchObject([{ limit: { usd: 200 }, override: null }]);
  expect((await skein.engine().audit.read(OPERATOR, { limit: 2 })).entries).toMatchObject([
    { subject: "the daily cap of Ada", detail: "removed" },
    { subject: "the daily cap of Ada", detail: "$5" },
  ]);
});

test.each([{}, { usd: 0 }, { usd: -1 }, { tokens: 1.5 }, { usd: "5" }])("%j is no cap", (input) => {
  expect(capInput.safeParse(input).success).toBe(false);
});
