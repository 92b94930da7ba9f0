import { describe, expect, test } from "vitest";
import { Audit } from "@/lib/access/audit";
import type { Tool } from "@/lib/agent/tool-calls/tool";
import type { Ask } from "@/lib/domain/asks";
import { OPERATOR, type Principal } from "@/lib/domain/principal";
import type { ApprovalChanges, NewAnswer } from "@/lib/domain/requests";
import { nodeClock } from "@/lib/platform/node/clock";
import {
  call,
  calls,
  done,
  eventually,
  gate,
  labels,
  listenTo,
  problem,
  slowTool,
  startSkein,
  tool,
  type Scripts,
  type TestSession,
} from "./harness";
import { addPerson, linkTo } from "./harness/team";

const deploy = (host: string) => call("deploy", { host });
const REGION = call("ask_user", { question: "Which region?", options: ["North", "South"] });

/** Makes the call, and then finishes with whatever it answered. */
const reports =
  (reply: ReturnType<typeof call>): Scripts[string] =>
  ({ toolAnswers }) =>
    toolAnswers.length === 0 ? reply : done(toolAnswers.at(-1)!);

/** An engine with `deploy`, which changes things, needs approval, and must never run twice. */
async function start(scripts: Scripts = {}, options: Parameters<typeof startSkein>[1] = {}) {
  const deployed: string[] = [];
  const hostIn = (args: unknown) => (args as { host: string }).host;
  const deployTool: Tool = {
    ...tool("deploy", async (args) => (deployed.push(hostIn(args)), "Deployed."), false),
    needs: (args) => ({
      changesThings: true,
      ask: {
        kind: "approval",
        title: "Ship a release",
        detail: `to ${hostIn(args)}`,
        scopes: {
          chat: { key: `host:${hostIn(args)}`, label: hostIn(args) },
          alike: { key: "hosts", label: "every host" },
        },
      },
    }),
  };
  const skein = await startSkein(scripts, {
    ...options,
    tools: [deployTool, ...(options.tools ?? [])],
  });
  const { chat, model } = skein;
  return {
    ...skein,
    deployed,
    /** Waits until exactly this many are open, and nothing else is at work. */
    async asks(openAsks = 1) {
      await chat.reaches({ openAsks, busy: false });
      return (await chat.state()).asks;
    },
    answer: (ask: Ask, answer: Partial<NewAnswer> = {}, by: Principal = OPERATOR, at = chat.id) =>
      skein.engine().approvals.answer(by, at, ask.id, { allow: true, reach: "once", ...answer }),
    change: (changes: ApprovalChanges, by: Principal = OPERATOR) =>
      skein.engine().approvals.change(by, chat.id, changes),
    async chatCalls(reply: ReturnType<typeof call>) {
      await chat.send("Go on.");
      await model.answer("chat", reply);
    },
  };
}

const endsWith = (child: TestSession, text: string) =>
  child.reaches({ status: "completed", result: { summary: expect.stringContaining(text) } });

test("counts include the asks that are not listed, and on a child's page those of the others", async () => {
  const hosts = Array.from({ length: 60 }, (_, at) => (at < 55 ? "a" : "b"));
  const skein = await start({
    A: reports(calls(...hosts.flatMap((host) => deploy(host).calls))),
    B: reports(deploy("a")),
  });
  const [many, one] = [await skein.chat.start("A"), await skein.chat.start("B")];
  await skein.asks(61);
  expect([await skein.chat.state(), await many.state(), await one.state()]).toMatchObject([
    { unlistedAsks: 11 },
    { unlistedAsks: 10 },
    { unlistedAsks: 0, asks: [{ covers: { chat: 56, alike: 61 } }] },
  ]);
});

describe("modes", () => {
  test("read-only binds every descendant, and asks nobody", async () => {
    const skein = await start({ B: reports(deploy("b")) }, { chat: { approvals: "read-only" } });
    const grandchild = await (await skein.chat.start("A")).start("B");

    await endsWith(grandchild, "read-only");
    expect(await grandchild.state()).toMatchObject({ approvals: "read-only", openAsks: 0 });
    expect(skein.deployed).toEqual([]);
  });

  test("automatic skips approvals, but not questions", async () => {
    const scripts = { chat: "", A: reports(deploy("a")), B: reports(REGION) };
    const skein = await start(scripts, { chat: { approvals: "automatic" } });
    await endsWith(await skein.chat.start("A"), "Deployed.");
    await skein.chat.start("B");

    expect(await skein.asks()).toMatchObject([{ kind: "question" }]);
  });

  test.for([
    ["automatic", "Deployed."],
    ["read-only", "read-only"],
  ] as const)("a waiting approval follows a change to %s", async ([mode, outcome]) => {
    const skein = await start({ chat: "", A: reports(deploy("a")) });
    const child = await skein.chat.start("A");
    await skein.asks();
    await skein.change({ mode });

    await endsWith(child, outcome);
    expect(skein.deployed).toHaveLength(mode === "automatic" ? 1 : 0);
  });

  test("a member can tighten the mode but not loosen it, and a viewer can do nothing", async () => {
    const skein = await start({ A: reports(REGION) }, { chat: { visibility: "team" } });
    const member = await addPerson(skein, "Member");
    const viewer = await addPerson(skein, "Viewer", "viewer");
    await skein.chat.start("A");
    const [ask] = await skein.asks();

    const readOnly = problem(403, /only read/);
    await expect(skein.answer(ask!, { text: "North" }, viewer)).rejects.toMatchObject(readOnly);
    await expect(skein.change({ mode: "read-only" }, viewer)).rejects.toMatchObject(readOnly);
    await skein.change({ mode: "read-only" }, member);
    await expect(skein.change({ mode: "ask" }, member)).rejects.toMatchObject(
      problem(403, /owner/),
    );
    expect(await skein.chat.state()).toMatchObject({ approvals: "read-only", openAsks: 1 });
  });
});

describe("waiting", () => {
  test("a grandchild's approval shows in the chat, named, and holds no slot or timer", async () => {
    const skein = await start(
      { B: reports(deploy("b")), C: done("Free."), chat: "" },
      {
        limits: { maxRunning: 1 },
      },
    );
    const { chat, model } = skein;
    const child = await chat.start("P");
    await model.answer("P", call("delegate", { label: "B", task: "Task B." }));
    await model.answer("P", "Waiting.");
    const grandchild = await child.child("B");

    const [ask] = await skein.asks();
    expect(ask).toMatchObject({ asker: { id: grandchild.id, name: "B" }, detail: "to b" });
    expect(await chat.state()).toMatchObject({ status: "waiting" });
    const waiting = { status: "waiting", busy: false, workingSince: null, asks: [ask] };
    expect(await grandchild.state()).toMatchObject(waiting);
    await eventually(() => skein.engine().inUse().slots).toBe(0);
    await endsWith(await chat.start("C"), "Free.");

    await skein.answer(ask!);
    expect(await chat.state()).toMatchObject({ busy: true, openAsks: 0 });
    await endsWith(grandchild, "Deployed.");
    const answered = (await grandchild.messages()).find(({ role }) => role === "tool");
    expect(answered!.notes.answered).toEqual({ allow: true, by: OPERATOR.name });
  });

  test("a child's clock stops while it waits only for a grandchild that asks", async () => {
    const skein = await start({ chat: "" });
    const { chat, model } = skein;
    const child = await chat.start("P");
    await model.answer("P", call("delegate", { label: "B", task: "Task B." }));
    await model.answer("P", "Waiting.");
    const ticking = { workingSince: expect.any(Number) };
    await child.reaches(ticking);

    await model.answer("B", deploy("b"));
    await child.reaches({ status: "running", workingSince: null });
    await skein.answer((await skein.asks())[0]!);
    await model.next("B");
    await child.reaches(ticking);
  });

  test.for(["crash", "restart"] as const)("it outlives a %s, and then runs once", async (end) => {
    const skein = await start({ chat: "", A: reports(deploy("a")) });
    const child = await skein.chat.start("A");
    const asks = await skein.asks();
    await skein[end]();

    expect(await skein.asks()).toEqual(asks);
    await skein.answer(asks[0]!);
    await endsWith(child, "Deployed.");
    await skein[end]();
    expect(skein.deployed).toEqual(["a"]);
    expect(await child.state()).toMatchObject({ attempts: [] });
  });

  test("an approved call that a crash cut short is neither run nor asked for again", async () => {
    const slow = slowTool("migrate", false);
    const ask = { kind: "approval", title: "Migrate", scopes: {} } as const;
    const tools = [{ ...slow.tool, needs: () => ({ changesThings: true, ask }) }];
    const skein = await start({ chat: "", A: reports(call("migrate")) }, { tools });
    const child = await skein.chat.start("A");
    await skein.answer((await skein.asks())[0]!);
    await slow.reached;
    await skein.crash();

    await endsWith(child, "outcome unknown");
    expect(slow.runs).toBe(1);
  });

  test("an approved call that a shutdown met just before it began runs afterwards", async () => {
    const skein = await start({ chat: "", A: reports(deploy("a")) });
    const child = await skein.chat.start("A");
    const [ask] = await skein.asks();
    const held = gate();
    skein.database.onWrite = async (write, sent) => {
      const marksItBegun = JSON.stringify(sent).replaceAll("\\", "").includes(`["${ask!.callId}"]`);
      if (marksItBegun) await held.pass();
      return write();
    };
    await skein.answer(ask!);
    await held.reached;
    const restarted = skein.restart();
    held.open();
    await restarted;

    await endsWith(child, "Deployed.");
    expect(skein.deployed).toEqual(["a"]);
  });

  test("foreground children rest while their parent waits, and background ones go on", async () => {
    const skein = await start();
    const { chat, model } = skein;
    await chat.send("Go on.");
    const turn = await model.next("chat");
    const held = await chat.start("F", { execution: "foreground" });
    const free = await chat.start("B");
    await model.next("F");
    turn.reply(REGION);

    await held.reaches({ status: "paused", workingSince: null });
    await model.answer("B", done("Went on."));
    await endsWith(free, "Went on.");
    await skein.answer((await skein.asks())[0]!, { text: "North" });
    await model.answer("F", done("Woke."));
    await endsWith(held, "Woke.");
  });

  test("calls that need nobody run meanwhile", async () => {
    const skein = await start({}, { tools: [tool("look", async () => "Seen.")] });
    await skein.chatCalls(calls(["deploy", { host: "a" }], ["look", {}]));
    await skein.asks();

    expect(await skein.chat.texts()).toContain("Seen.");
    expect(skein.deployed).toEqual([]);
  });

  test("the list of chats hears of an ask while the chat's agent is still at work", async () => {
    const skein = await start();
    const list = listenTo(skein.engine().chatList.watch(OPERATOR));
    const listed = () => list.ofType("chats").at(-1)?.changed[0];
    await skein.chat.send("Go on.");
    await skein.chat.start("A");
    await eventually(listed).toMatchObject({ status: "running" });
    await skein.model.answer("A", REGION);

    await eventually(listed).toMatchObject({ status: "running", openAsks: 1 });
  });
});

describe("answering", () => {
  test("the first answer wins", async () => {
    const skein = await start({ chat: "", A: reports(deploy("a")) });
    const child = await skein.chat.start("A");
    const [ask] = await skein.asks();
    const outcomes = await Promise.allSettled([
      skein.answer(ask!, { allow: false, text: "Not on a Friday." }),
      skein.answer(ask!, { reach: "alike" }),
    ]);

    expect(outcomes).toMatchObject([{ status: "fulfilled" }, { reason: problem(409, /already/) }]);
    await endsWith(child, "Not on a Friday.");
    expect(skein.deployed).toEqual([]);
    expect((await skein.chat.state()).standingAnswers).toEqual([]);
  });

  test.for([
    { reach: "once", covered: ["a"], left: 3 },
    { reach: "chat", covered: ["a", "a", "a"], left: 1 },
    { reach: "alike", covered: ["a", "a", "a", "b"], left: 0 },
  ] as const)("an answer for $reach covers $covered", async ({ reach, covered, left }) => {
    const skein = await start({ chat: "", B: reports(deploy("b")), "*": reports(deploy("a")) });
    for (const label of ["A1", "A2", "B"]) await skein.chat.start(label);
    const first = (await skein.asks(3)).find(({ detail }) => detail === "to a");
    await skein.answer(first!, { reach });
    await skein.chat.start("Later");

    await skein.asks(left);
    expect(skein.deployed.toSorted()).toEqual(covered);
  });

  test("a refused host stays refused when all are allowed, until that is forgotten", async () => {
    const skein = await start({ chat: "", B: reports(deploy("b")), "*": reports(deploy("a")) });
    await skein.chat.start("A1");
    await skein.answer((await skein.asks())[0]!, { allow: false, reach: "chat" });
    await skein.chat.start("B");
    await skein.answer((await skein.asks())[0]!, { reach: "alike" });
    await skein.asks(0);
    await skein.restart();

    await endsWith(await skein.chat.start("A2"), "refused");
    await skein.change({ forget: "host:a" });
    await endsWith(await skein.chat.start("A3"), "Deployed.");
    expect((await skein.newChat().then((other) => other.state())).standingAnswers).toEqual([]);
  });

  test("sixty are counted, the oldest fifty listed, and one stroke answers all", async () => {
    const skein = await start({ chat: "", "*": reports(deploy("a")) });
    await Promise.all(labels(60).map((label) => skein.chat.start(label)));
    const asks = await skein.asks(60);
    expect(asks).toHaveLength(50);
    await skein.answer(asks[0]!, { reach: "alike" });

    await skein.asks(0);
    expect(skein.deployed).toHaveLength(60);
  });

  test("a question takes words, and a message to its asker declines it", async () => {
    const skein = await start({ chat: "", "*": reports(REGION) });
    const first = await skein.chat.start("A");
    const [ask] = await skein.asks();
    await expect(skein.answer(ask!)).rejects.toMatchObject(problem(400, /needs an answer/));
    const tooWide = skein.answer(ask!, { text: "East", reach: "alike" });
    await expect(tooWide).rejects.toMatchObject(problem(400, /reach/));
    await skein.answer(ask!, { text: "East" });
    await endsWith(first, "East");

    const second = await skein.chat.start("B");
    await skein.asks();
    await second.send("Never mind.");
    await endsWith(second, "wrote a message instead");
  });

  test("an ask's id is refused at another chat, and at a sibling", async () => {
    const skein = await start({ chat: "", A: reports(deploy("a")), B: done("Done.") });
    await skein.chat.start("A");
    const elsewhere = [await skein.newChat(), await skein.chat.start("B")];
    const [ask] = await skein.asks();

    for (const { id } of elsewhere) {
      await expect(skein.answer(ask!, {}, OPERATOR, id)).rejects.toMatchObject({ status: 409 });
    }
    const stranger = await addPerson(skein, "Stranger");
    await expect(skein.answer(ask!, {}, stranger)).rejects.toMatchObject({ status: 404 });
    expect(await skein.asks()).toEqual([ask]);
  });

  test("the audit log says who decided, and not what a private chat asked", async () => {
    const skein = await start(
      { chat: "", A: reports(deploy("a")) },
      { chat: { visibility: "team" } },
    );
    const member = await addPerson(skein, "Member");
    await skein.chat.start("A");
    await skein.answer((await skein.asks())[0]!, { allow: false, text: "Secret" }, member);
    await skein.change({ mode: "automatic" });

    const audit = new Audit(skein.store().database, nodeClock);
    const { entries } = await audit.read(OPERATOR, { limit: 10 });
    const target = skein.chat.id;
    expect(entries).toMatchObject([
      { action: "approval.mode-changed", target, detail: "automatic" },
      { action: "approval.decided", target, detail: "refused", actor: { name: "Member" } },
    ]);
  });

  test.for(["conversation", "full"])("a link to the %s shows nothing of an ask", async (detail) => {
    const skein = await start({ chat: "", "*": reports(deploy("MARK-host")) });
    const sessions = skein.sessions();
    const link = await linkTo(skein, { detail });
    const stream = listenTo(await sessions.watch(link, skein.chat.id));
    const child = await skein.chat.start("A");
    const [ask] = await skein.asks();
    const snapshots = () =>
      Promise.all([skein.chat, child].map(({ id }) => sessions.snapshot(link, id)));
    const whileOpen = await snapshots();
    await skein.answer(ask!, { reach: "alike" });
    await skein.asks(0);
    await eventually(() => JSON.stringify(stream.events)).toContain("completed");

    const seen = JSON.stringify([whileOpen, await snapshots(), stream.events]);
    for (const secret of [ask!.id, ask!.title, "every host", '"answered"']) {
      expect(seen).not.toContain(secret);
    }
    // A full link shows every call's arguments, by its owner's choice.
    expect(seen.includes("MARK-host")).toBe(detail === "full");
  });
});

describe("stopping", () => {
  test("Stop clears the chat's ask, whose call is reported as not run", async () => {
    const slow = slowTool("look");
    const skein = await start({}, { tools: [slow.tool] });
    const { chat, model } = skein;
    await skein.chatCalls(calls(["deploy", { host: "a" }], ...REGION.calls, ["look", {}]));
    await slow.reached;
    const { asks } = await chat.state();

    expect(await chat.stop()).toMatchObject({ status: "paused", openAsks: 0, asks: [] });
    await expect(skein.answer(asks[0]!)).rejects.toMatchObject(problem(409, /stopped/));
    await chat.resume();
    const { toolAnswers } = await model.next("chat");
    const expected = [/Not run/, /Not run/, /outcome is unknown/];
    expect(toolAnswers).toEqual(expected.map((text) => expect.stringMatching(text)));
    expect(skein.deployed).toEqual([]);
  });

  test("Stop on a waiting chat declines a grandchild's ask, and the grandchild goes on", async () => {
    const skein = await start({ B: reports(deploy("b")) });
    const grandchild = await (await skein.chat.start("A")).start("B");
    await skein.chat.reaches({ status: "waiting" });

    expect(await skein.chat.stop()).toMatchObject({ openAsks: 0, asks: [] });
    await endsWith(grandchild, "pressed Stop");
    expect(skein.deployed).toEqual([]);
  });

  test("interrupting the chat's reply leaves a background child's ask open", async () => {
    const skein = await start({ A: reports(deploy("a")) });
    await skein.chat.start("A");
    const asks = await skein.asks();
    await skein.chat.send("Go on.");
    await skein.model.next("chat");

    expect(await skein.chat.stop()).toMatchObject({ status: "paused", asks });
  });

  test("stopping a child clears its ask alone, and Stop all the rest, for good", async () => {
    const skein = await start({ chat: "", "*": reports(deploy("a")) });
    const [first] = await Promise.all(labels(3).map((label) => skein.chat.start(label)));
    await skein.asks(3);
    await first!.stop();
    await skein.asks(2);
    await skein.chat.stop("tree");
    await skein.crash();

    expect(await skein.asks(0)).toEqual([]);
    expect(await skein.chat.statuses()).toEqual(["cancelled", "cancelled", "cancelled"]);
    await first!.resume();
    await endsWith(first!, "Not run");
    expect(skein.deployed).toEqual([]);
  });
});
