import { describe, expect, test } from "vitest";
import type { Reply } from "@/e2e/support/model";
import { OPERATOR } from "@/lib/domain/principal";
import {
  BROKEN,
  call,
  delegateAll,
  done,
  eventually,
  expectEdgeLimits,
  gate,
  labels,
  startSkein,
  tool,
  type Request,
  type Skein,
} from "./harness";
import { isSummary, limitedTo, sizeOf, TOO_LONG } from "./harness/context";
import { linkTo } from "./harness/team";

const MODEL = "openai/mock";
const reportOf = (label: string) => `<${label} ${"finding ".repeat(250)}${label}>`;
const reporter = ({ agent }: Request) => done(reportOf(agent));
const isMidBacklog = ({ lastUser }: Request) => lastUser.includes("Still to come");

/** The labels of the reports that a request holds whole, in a notice. */
const reportsIn = ({ notices }: Request) =>
  notices.flatMap((text) => /<(\w+) (?:finding ){250}\1>/.exec(text)?.[1] ?? []);

/** A model of limited size that keeps the requests that it has answered. */
function reader(chars: () => number, answer: (request: Request) => Reply | undefined = () => "") {
  const answered: Request[] = [];
  const script = (request: Request) =>
    limitedTo(chars(), () => {
      const reply = answer(request);
      if (reply !== undefined && reply !== BROKEN) answered.push(request);
      return reply;
    })(request);
  return { script, answered, read: () => new Set(answered.flatMap(reportsIn)) };
}

/** Leaves this many results in the inbox of the chat, which is stopped. */
async function pileUp({ chat }: Skein, count: number) {
  await chat.stop();
  await Promise.all(labels(count).map((label) => chat.start(label)));
  await chat.rests();
}

async function readOn({ chat }: Skein) {
  await chat.resume();
  await chat.reaches({ status: "idle", busy: false });
}

const receiptsOf = async ({ engine, chat }: Skein) =>
  (await engine().outcomes.receipts(OPERATOR, chat.id)).receipts;

/** The labels of the children whose receipts say Read. */
async function markedRead(skein: Skein) {
  const names = new Map((await skein.chat.children()).map(({ id, label }) => [id, label]));
  const read = (await receiptsOf(skein)).filter(({ readAt }) => readAt !== null);
  return new Set(read.map(({ childId }) => names.get(childId)));
}

const setContext = ({ models }: Skein, contextTokens: number) =>
  models().setOverride(OPERATOR, { model: MODEL, contextTokens });

describe("a backlog that exceeds the context", () => {
  test.each([
    { count: 1_000, tokens: 32_000, isKnown: true },
    { count: 100, tokens: 8_000, isKnown: true },
    { count: 100, tokens: 8_000, isKnown: false },
  ])(
    "of $count results is sent whole at $tokens tokens (known: $isKnown), and trips no limit of steps",
    { timeout: 120_000 },
    async ({ count, tokens, isKnown }) => {
      const { script, answered, read } = reader(() => Infinity);
      const fits = ({ raw }: Request) => raw.length <= tokens * 4;
      const skein = await startSkein(
        { chat: (request) => (fits(request) ? script(request) : TOO_LONG), "*": reporter },
        { limits: { maxSteps: 3 } },
      );
      if (isKnown) await setContext(skein, tokens);
      await pileUp(skein, count);
      await readOn(skein);

      expect(read()).toEqual(new Set(labels(count)));
      expect(await markedRead(skein)).toEqual(read());
      expect((await receiptsOf(skein)).filter(({ shortened }) => shortened)).toEqual([]);
      expect(answered.slice(0, -1).every(isMidBacklog)).toBe(true);
      expect(answered.at(-1)!.lastUser).toContain("This is the last pass");
      // Each result is sent to be read and to be summarised, and not again with every pass.
      const requests = skein.model.requests("chat");
      const sent = requests.filter(fits).reduce((chars, request) => chars + sizeOf(request), 0);
      expect(sent).toBeLessThan(count * reportOf("C0").length * 4);
      if (isKnown) expect(requests.every(fits)).toBe(true);
      expectEdgeLimits(skein);
    },
  );

  test("is marked Read only as far as a model has answered, through a failure, a stop and a crash", async () => {
    let plan: (Reply | undefined)[] = ["", "Noted.", BROKEN];
    const { script, read } = reader(
      () => 20_000,
      () => (plan.length > 0 ? plan.shift() : ""),
    );
    const skein = await startSkein({ chat: script, "*": reporter });
    const { chat, model } = skein;
    await pileUp(skein, 40);
    await chat.resume();
    await chat.reaches({ pause: { reason: "error" } });
    const early = read();
    expect(early.size).toBeGreaterThan(1);
    expect(early.size).toBeLessThan(20);
    expect(await markedRead(skein)).toEqual(early);

    plan = [undefined, undefined];
    await chat.resume();
    await model.next("chat");
    await chat.stop();
    expect(await markedRead(skein)).toEqual(early);
    await chat.resume();
    await model.next("chat");
    await skein.crash();
    await chat.reaches({ status: "idle", busy: false });
    expect(read().size).toBe(40);
    expect(await markedRead(skein)).toEqual(read());
  });

  test("is sent whole though the context shrinks half way, and the inspector shows each pass", async () => {
    const { script, answered, read } = reader(() => (answered.length < 2 ? 30_000 : 9_000));
    const skein = await startSkein({ chat: script, "*": reporter });
    const { chat, engine } = skein;
    await pileUp(skein, 40);
    await readOn(skein);
    expect(read().size).toBe(40);

    const receipts = await receiptsOf(skein);
    const names = new Map((await chat.children()).map(({ id, label }) => [id, label]));
    const { lanes } = await engine().timelines.read(OPERATOR, chat.id, undefined);
    const replies = lanes[0]!.steps.filter(({ isSummary: summarises }) => !summarises);
    expect(replies).toHaveLength(answered.length);
    for (const [at, { seq, read: activationIds }] of replies.entries()) {
      const own = receipts.filter(({ readSeq }) => readSeq === seq);
      const earlier = answered.slice(0, at).flatMap(reportsIn);
      const news = reportsIn(answered[at]!).filter((label) => !earlier.includes(label));
      expect(new Set(own.map(({ childId }) => names.get(childId)))).toEqual(new Set(news));
      expect(new Set(activationIds)).toEqual(new Set(own.map(({ activationId }) => activationId)));
    }

    const link = await linkTo(skein, { detail: "conversation" });
    const shown = await skein.sessions().messages(link, chat.id, { view: "all", limit: 1_000 });
    const last = shown.messages.findLast(({ notes }) => notes.pass);
    expect(last).toMatchObject({ text: "", notes: { pass: { waiting: 0 } } });
  });

  test("lets a person's message go first, and keeps the order of people's long messages", async () => {
    const { script, answered, read } = reader(() => 20_000);
    const skein = await startSkein({ chat: script, "*": reporter });
    await pileUp(skein, 20);
    const texts = ["a", "b", "c", "d", "e", "f"].map((letter) => letter.repeat(6_000));
    for (const text of texts) await skein.chat.send(text, "quiet");
    await readOn(skein);
    const sent = answered.flatMap(({ userTexts }) => userTexts);
    expect([...new Set(sent.filter((text) => texts.includes(text)))]).toEqual(texts);
    expect(answered[0]!.userTexts).toContain(texts[0]);
    expect(read().size).toBe(20);
  });

  test.each(["background", "foreground"] as const)(
    "keeps a %s child from finishing until it has read it all",
    async (delegation) => {
      const { script, read } = reader(
        () => 20_000,
        ({ raw }) => (raw.includes("agent_notice>\\nNo") ? done("Enough.") : undefined),
      );
      const skein = await startSkein(
        { chat: "", Lead: script, "*": reporter },
        { chat: { delegation }, limits: { maxSteps: 4 } },
      );
      const lead = await skein.chat.start("Lead");
      const first = await skein.model.next("Lead");
      await Promise.all(labels(60).map((label) => lead.start(label)));
      await eventually(lead.notices).toHaveLength(60);
      first.reply("Waiting.");
      await lead.reaches({ status: "completed" });
      expect(read().size).toBe(60);
    },
  );

  test("is not read by a fork that starts half way through it", async () => {
    let hasForked = false;
    const { script, read } = reader(
      () => 20_000,
      () => (hasForked ? "" : undefined),
    );
    const skein = await startSkein({ chat: script, Fork: done("Forked."), "*": reporter });
    await pileUp(skein, 30);
    await skein.chat.resume();
    const firstPass = await skein.model.next("chat");
    const fork = await skein.chat.start("Fork", { provider: "fork" });
    await fork.reaches({ status: "completed" });
    const requests = skein.model.requests("Fork");
    expect(requests).toHaveLength(1);
    expect(requests[0]!.raw).not.toContain("Still to come");
    hasForked = true;
    firstPass.reply("");
    await skein.chat.reaches({ status: "idle", busy: false });
    expect(new Set([...read(), ...reportsIn(firstPass)]).size).toBe(30);
  });

  test("is sent whole beside long answers of tools", async () => {
    const { script, answered, read } = reader(
      () => Infinity,
      (request) => (isMidBacklog(request) ? call("page") : "Done."),
    );
    const page = tool("page", async () => "A line. ".repeat(700));
    const skein = await startSkein({ chat: script, "*": reporter }, { tools: [page] });
    await setContext(skein, 8_000);
    await pileUp(skein, 12);
    await readOn(skein);
    expect(read().size).toBe(12);
    expect(answered.some(({ toolAnswers }) => toolAnswers.length > 0)).toBe(true);
  });
});

test("talk that follows a tool's long answer goes with it, and calls for no second reply", async () => {
  const loading = gate();
  const page = tool("page", () => loading.pass().then(() => "A line. ".repeat(1_500)));
  const { script, answered } = reader(
    () => Infinity,
    ({ called }) => (called.length === 0 ? call("page") : "Done."),
  );
  const skein = await startSkein(
    { chat: script },
    { tools: [page], chat: { answers: "mentioned" } },
  );
  await setContext(skein, 4_000);
  await skein.chat.send("@agent Read the page.");
  await loading.reached;
  await skein.chat.send("Lunch?");
  loading.open();
  await skein.chat.rests();
  expect(answered).toHaveLength(2);
  expect(answered[1]!.raw).toContain("Lunch?");
  expect(answered[1]!.raw).not.toContain("Still to come");
});

test("only a result that cannot fit alone is shortened, and its receipt says so", async () => {
  const huge = `${"Background. ".repeat(3_000)}KEY FINDING`;
  const { script, answered, read } = reader(() => 20_000);
  const skein = await startSkein({ chat: script, Huge: done(huge), "*": reporter });
  await pileUp(skein, 5);
  const { id } = await skein.chat.start("Huge");
  await skein.chat.rests();
  await readOn(skein);

  expect(read().size).toBe(5);
  const notice = answered.flatMap(({ notices }) => notices).find((text) => text.includes(id));
  expect(notice).toMatch(/Shortened by [^]*<\/agent_notice>$/);
  expect(notice).toContain(`\`agent_result\` with the id ${id}`);
  expect((await skein.chat.notices()).at(-1)!.text).toContain(huge);

  for (const letter of "abc") {
    await skein.chat.send(letter.repeat(7_000));
    await skein.chat.rests();
  }
  expect(answered.at(-1)!.notices).toEqual([]);
  expect((await receiptsOf(skein)).filter(({ shortened }) => shortened)).toMatchObject([
    { childId: id, readAt: expect.any(Number) },
  ]);
});

test("a receipt still says shortened when a larger context is set but no model has answered", async () => {
  let reply: Reply = "Noted.";
  const skein = await startSkein({ chat: () => reply, Huge: done("Background. ".repeat(3_000)) });
  await setContext(skein, 8_000);
  await skein.chat.start("Huge");
  await eventually(() => markedRead(skein)).toEqual(new Set(["Huge"]));
  reply = BROKEN;
  await setContext(skein, 200_000);
  await skein.chat.send("Again.");
  await skein.chat.reaches({ pause: { reason: "error" } });
  expect(await receiptsOf(skein)).toMatchObject([{ shortened: true }]);
});

test("a result is sent before it is summarised, though the context was full when it arrived", async () => {
  const skein: Skein = await startSkein({
    chat: limitedTo(12_000, ({ called, raw }) =>
      called.length === 0 && !raw.includes("THE SUMMARY") ? delegateAll(labels(8)) : "",
    ),
    "*": reporter,
  });
  await skein.chat.send("x".repeat(8_000));
  await eventually(() => markedRead(skein)).toEqual(new Set(labels(8)));
  const taken = skein.model.requests("chat").filter((request) => sizeOf(request) <= 12_000);
  for (const label of labels(8)) {
    expect(isSummary(taken.find(({ raw }) => raw.includes(`<${label} `))!)).toBe(false);
  }
});

describe("what an overflow taught", () => {
  const LONG = "word ".repeat(6_000);
  const saveConnection = ({ models, model }: Skein) =>
    models().save(OPERATOR, "openai", { baseUrl: model.server.baseUrl, model: "mock" });

  test.each([
    ["raises the model's context", (skein: Skein) => setContext(skein, 200_000)],
    ["saves its connection again", saveConnection],
  ])("is forgotten when an admin %s", async (_, change) => {
    let chars = 10_000;
    const { script, answered } = reader(
      () => chars,
      () => "Noted.",
    );
    const skein = await startSkein({ chat: script });
    await skein.chat.send(`First ${LONG}.`);
    await skein.chat.rests();
    expect(answered[0]!.lastUser).toContain("[Shortened by");

    chars = Infinity;
    await change(skein);
    await skein.chat.send(`Second ${LONG}.`);
    await skein.chat.rests();
    expect(answered[1]!.userTexts).toEqual([`First ${LONG}.`, `Second ${LONG}.`]);
  });

  test("goes the same way as an option that the endpoint once rejected", async () => {
    let takesEffort = false;
    const refusal = { status: 400, body: { error: { message: "Unknown: reasoning_effort" } } };
    const skein = await startSkein(
      { chat: ({ body }) => (body.reasoning_effort && !takesEffort ? refusal : "Noted.") },
      { chat: { effort: "low" } },
    );
    await skein.chat.send("One");
    await skein.chat.rests();
    expect(skein.model.requests().at(-1)!.body.reasoning_effort).toBeUndefined();
    takesEffort = true;
    await saveConnection(skein);
    await skein.chat.send("Two");
    await skein.chat.rests();
    expect(skein.model.requests().at(-1)!.body.reasoning_effort).toBe("low");
  });
});
