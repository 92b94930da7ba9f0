import { describe, expect, test, vi } from "vitest";
import { PROTOCOLS } from "@/lib/domain/models";
import { OPERATOR } from "@/lib/domain/principal";
import { nodeClock } from "@/lib/platform/node/clock";
import type { Clock } from "@/lib/util/clock";
import {
  done,
  eventually,
  gate,
  hurriedTries,
  labels,
  slowTool,
  startSkein,
  type Skein,
} from "../engine/harness";
import {
  refusal,
  signatureOf,
  sse,
  startVendor,
  VENDORS,
  type Answer,
  type Received,
} from "./vendors";

vi.setConfig({ testTimeout: 60_000 });

/** Time that passes a hundred times faster. */
const racing: Clock = {
  now: () => nodeClock.now() * 100,
  steadyNow: () => nodeClock.steadyNow() * 100,
  after: (ms, callback) => hurriedTries.after(ms, callback),
};

const LIST: Answer = { reasoning: "Let me see.", calls: [["list_agents", {}]] };
const FINE = { text: "Fine." };
const limited = (seconds: number) => ({
  ...refusal("Slow down", 429),
  headers: { "retry-after": String(seconds) },
});

function inOrder(...answers: Answer[]) {
  return () => answers.shift() ?? FINE;
}

async function connect(
  skein: Skein,
  protocol: (typeof PROTOCOLS)[number],
  script: (request: Received) => Answer | Promise<Answer>,
) {
  const server = await startVendor(protocol, script);
  const { baseUrl, model } = server;
  await skein.models().save(OPERATOR, protocol, { protocol, baseUrl, model, apiKey: "key" });
  const name = `${protocol}/${model}`;
  const choose = () =>
    skein.chats().update(OPERATOR, skein.chat.id, { model: name, effort: "low" });
  await choose();
  return { ...server, name, choose };
}

async function turn({ chat }: Skein, text = "Go") {
  await chat.send(text);
  await chat.rests();
  return chat.state();
}

describe.each(PROTOCOLS)("on %s", (protocol) => {
  const vendor = VENDORS[protocol];

  test("signed reasoning and repeated call ids outlast a restart, and no signature leaves", async () => {
    const skein = await startSkein();
    const server = await connect(skein, protocol, inOrder(LIST, LIST));
    await turn(skein);
    await skein.crash();
    expect(await turn(skein)).toMatchObject({ status: "idle" });
    expect(server.last().raw.split(signatureOf("Let me see."))).toHaveLength(3);
    expect(server.faults).toEqual([]);
    const shown = JSON.stringify([await skein.chat.messages("agent"), await skein.chat.snapshot()]);
    expect(shown).toContain("Let me see.");
    expect(shown).not.toMatch(/signed-|redacted/);
  });

  test("an error frame runs none of its calls, and the retry repeats no text", async () => {
    const slow = slowTool("slow");
    const skein = await startSkein({}, { clock: racing, tools: [slow.tool] });
    const frames = vendor.frames({ text: "Lost words", calls: [["slow", {}]] }).slice(0, -2);
    await connect(skein, protocol, inOrder({ stream: sse([...frames, vendor.overloaded]) }));
    await turn(skein);
    expect([await skein.chat.texts(), slow.runs]).toEqual([["Go", "Fine."], 0]);
  });

  test("a call that a stop or a crash interrupts has its result in the next request", async () => {
    const slow = slowTool("slow", false);
    const skein = await startSkein({}, { tools: [slow.tool] });
    const run: Answer = {
      calls: [
        ["slow", {}],
        ["list_agents", {}],
      ],
    };
    const server = await connect(skein, protocol, inOrder(run, run));
    await skein.chat.send("Go");
    await eventually(() => slow.runs).toBe(1);
    await skein.chat.stop();
    await skein.chat.send("Again");
    await eventually(() => slow.runs).toBe(2);
    await skein.crash();
    await skein.chat.reaches({ status: "idle" });
    expect(server.faults).toEqual([]);
  });

  test.each([
    ["a wait of a day", limited(86_400), 1, /a wait of 1,440 minutes/],
    ["endless rate limits", limited(1), 9, /never answered.*limiting requests/],
    ["endless server errors", refusal("Down", 529), 5, /tried 5 times.*529/],
  ])(
    "after %s the chat pauses with the reason, and can be resumed",
    async (_, answer, attempts, words) => {
      const skein = await startSkein({}, { clock: racing });
      const server = await connect(
        skein,
        protocol,
        inOrder(...Array<Answer>(attempts).fill(answer)),
      );
      expect((await turn(skein)).pause).toEqual({
        reason: "outage",
        message: expect.stringMatching(words),
      });
      expect(server.requests).toHaveLength(attempts);
      await skein.chat.resume();
      await skein.chat.reaches({ status: "idle" });
    },
  );
});

test("a chat can switch between all the protocols, also in the middle of using tools", async () => {
  const skein = await startSkein();
  const servers: Awaited<ReturnType<typeof connect>>[] = [];
  let steps = 0;
  const script = async () => {
    await servers[++steps % servers.length]!.choose();
    return steps < 9 ? LIST : FINE;
  };
  for (const protocol of PROTOCOLS) servers.push(await connect(skein, protocol, script));
  await servers[0]!.choose();
  expect(await turn(skein)).toMatchObject({ status: "idle" });
  expect(servers.map(({ requests }) => requests.length)).toEqual([3, 2, 2, 2]);
  expect(servers.flatMap(({ faults }) => faults)).toEqual([]);
});

test("the makers' variables connect their services side by side", async () => {
  const anthropic = await startVendor("anthropic", () => FINE);
  const google = await startVendor("google", () => FINE);
  const environment = {
    ANTHROPIC_BASE_URL: anthropic.baseUrl,
    ANTHROPIC_API_KEY: "first",
    GOOGLE_GEMINI_BASE_URL: `${google.baseUrl}/v1beta/`,
    GEMINI_API_KEY: "second",
  };
  const skein = await startSkein({}, { environment });
  for (const model of [`anthropic/${anthropic.model}`, `google/${google.model}`]) {
    await skein.chats().update(OPERATOR, skein.chat.id, { model });
    expect(await turn(skein)).toMatchObject({ status: "idle" });
    expect(skein.models().hasWebSearch(model)).toBe(true);
  }
  expect([anthropic.last().headers["x-api-key"], google.last().headers["x-goog-api-key"]]).toEqual([
    "first",
    "second",
  ]);
  expect(
    ["openai/mock", "google/gemini-2.5-pro"].filter((model) => skein.models().hasWebSearch(model)),
  ).toEqual([]);
});

test("a child takes its own model, else the admin's, but a fork keeps its parent's", async () => {
  const skein = await startSkein(
    { chat: "Noted.", "*": done("Found") },
    { chat: { effort: "high" } },
  );
  await skein.models().setDefaults(OPERATOR, { childModel: "openai/small" });
  await skein.chat.start("Plain");
  await skein.chat.start("Own", { model: "openai/own", effort: "low" });
  await skein.chat.start("Fork", { provider: "fork" });
  await skein.chat.rests();
  const used = ["Plain", "Own", "Fork"].map((label) => skein.model.requests(label)[0]!.body);
  expect(used.map((body) => [body.model, body.reasoning_effort])).toEqual([
    ["small", "high"],
    ["own", "low"],
    ["mock", "high"],
  ]);
  expect((await skein.chat.children()).map(({ model }) => model)).toEqual([
    "openai/small",
    "openai/own",
    "openai/mock",
  ]);
});

describe("a rate limit", () => {
  test("slows a fan-out down, and fails none of it", async () => {
    const skein = await startSkein(
      { chat: "Noted." },
      { clock: racing, limits: { maxRunning: 60 } },
    );
    let serving = 0;
    let refused = 0;
    const firstRefusal = gate();
    const server = await connect(skein, "chat-completions", async () => {
      if (serving === 2) return (refused++, firstRefusal.open(), limited(1));
      serving++;
      // However slowly the calls arrive, a third finds the first two still there.
      await firstRefusal.pass();
      await new Promise((resolve) => setTimeout(resolve, 10));
      serving--;
      return { calls: [["final_output", { summary: "Found" }]] };
    });
    await skein.chats().update(OPERATOR, skein.chat.id, { model: "openai/mock" });
    await Promise.all(labels(60).map((label) => skein.chat.start(label, { model: server.name })));
    await skein.chat.rests();
    expect(new Set(await skein.chat.statuses())).toEqual(new Set(["completed"]));
    expect(refused).toBeGreaterThan(0);
  });

  test("that never lifts pauses the whole fan-out together, after few requests", async () => {
    const skein = await startSkein({ chat: "Noted." }, { clock: racing });
    const server = await connect(skein, "chat-completions", () => limited(1));
    await skein.chats().update(OPERATOR, skein.chat.id, { model: "openai/mock" });
    await Promise.all(labels(16).map((label) => skein.chat.start(label, { model: server.name })));
    await skein.chat.rests();
    expect(new Set(await skein.chat.statuses())).toEqual(new Set(["paused"]));
    expect(server.requests.length).toBeLessThan(16 * 3);
  });

  test("shows on the draft and on cards, holds only its own connection, and can be stopped", async () => {
    const skein = await startSkein({ Other: done("Found") });
    const server = await connect(skein, "anthropic", () => limited(59));
    await skein.chat.send("Go");
    await eventually(skein.chat.snapshot).toMatchObject({
      draft: { activity: expect.stringMatching(/again in 59 s.*Slow down/) },
    });
    await (
      await skein.chat.start("Held")
    ).reaches({ activity: expect.stringContaining("rate limit") });
    await (
      await skein.chat.start("Other", { model: "openai/mock" })
    ).reaches({ status: "completed" });
    await skein.chat.stop("tree");
    await skein.chat.rests();
    expect(server.requests).toHaveLength(1);
  });
});
