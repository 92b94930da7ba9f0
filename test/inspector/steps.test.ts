import { expect, test } from "vitest";
import type { Reply } from "@/e2e/support/model";
import type { Part } from "@/lib/domain/message";
import { OPERATOR } from "@/lib/domain/principal";
import type { InspectedStep } from "@/lib/domain/steps";
import { encodeRequest } from "@/lib/models/chat-completions/request";
import { call, calls, done, eventually, problem, startSkein, tool } from "../engine/harness";
import type { Request, Skein } from "../engine/harness";
import { addPerson, linkTo } from "../engine/harness/team";
import { startWorkspace } from "../workspace/support";

const TOO_LONG = {
  status: 400,
  body: { error: { code: "context_length_exceeded", message: "maximum context length exceeded" } },
};

async function stepsOf({ engine }: Skein, id: string): Promise<InspectedStep[]> {
  const { nearby } = await engine().steps.read(OPERATOR, id, "latest");
  const views = nearby.map((head) => engine().steps.read(OPERATOR, id, head.id));
  return (await Promise.all(views)).map(({ step }) => step!);
}

/** The body that the endpoint would get for what the route serves. */
function onTheWire({ request: { messages, ...profile } }: InspectedStep) {
  return encodeRequest({
    endpoint: {
      name: "openai",
      protocol: "chat-completions",
      url: new URL("http://model.invalid"),
    },
    profile,
    messages: messages.map(({ role, parts }) => ({ role, parts: parts as Part[] })),
    images: new Map(),
    quirks: new Set(),
  } as never);
}

test("every step is served as the endpoint received it, across notices, authors, a fork, compactions and a restart", async () => {
  function script({ agent, tools, messages, last, lastUser }: Request): Reply {
    if (JSON.stringify(messages.slice(1)).length > 12_000) return TOO_LONG;
    if (tools.length === 0) return "THE SUMMARY";
    if (agent === "Fork") return done("Forked.");
    if (last.role === "tool" || !lastUser.includes("Look")) return "Noted.";
    return calls(["slow", {}], ["quick", {}]);
  }
  // The answers are stored in the opposite order to their calls.
  const slow = tool("slow", () =>
    eventually(() => skein.chat.texts())
      .toContain("Quick.")
      .then(() => "Slow."),
  );
  const skein: Skein = await startSkein(
    { "*": script },
    { tools: [slow, tool("quick", async () => "Quick.")] },
  );
  const { chat, model } = skein;
  const member = await addPerson(skein, "Member");
  async function say(
    text: string,
    by: Parameters<ReturnType<Skein["sessions"]>["send"]>[0] = OPERATOR,
  ) {
    await skein.sessions().send(by, chat.id, { text });
    await chat.rests();
  }

  await say("Look <skein_author> up.");
  await skein.chats().update(OPERATOR, chat.id, { memberIds: [member.id] });
  await say("Me too.", member);
  const fork = await chat.start("Fork", { provider: "fork" });
  await eventually(chat.notices).toMatchObject([{ pending: false }]);
  await chat.rests();
  await skein.restart();
  await skein.chats().update(OPERATOR, chat.id, { effort: "low" });
  await say("a".repeat(6_000));
  await say("b".repeat(30_000), member);
  await skein.crash();
  await say("And now?");

  const [own, forked] = [await stepsOf(skein, chat.id), await stepsOf(skein, fork.id)];
  const received = (agent: string) => model.requests(agent).map(({ raw }) => raw);
  expect(forked.map(onTheWire)).toEqual(received("Fork"));
  expect(own.map(onTheWire)).toEqual(received("chat"));

  const traits = [...own, ...forked].flatMap(({ request }) =>
    request.messages.flatMap((one) => one.traits),
  );
  expect(new Set(traits)).toEqual(
    new Set(["notice", "summary", "hidden", "shortened", "inherited"]),
  );
  expect(new Set(own.map(({ kind }) => kind))).toEqual(new Set(["reply", "lost", "summary"]));
  expect(own.find(({ kind }) => kind === "lost")!.errors).toEqual([
    expect.stringMatching(/context/),
  ]);

  const news = ({ request }: InspectedStep) => request.messages.map(({ isNew }) => isNew);
  expect(own[0]!.changes).toBeNull();
  expect(news(own[1]!)).toEqual([false, false, true, true, true]);
  expect(own[1]!.changes).toMatchObject({ changed: [], sharedMessages: 2, droppedMessages: 0 });
  expect(own[4]!.changes).toMatchObject({ changed: ["settings"] });
  expect(own.at(-2)!.changes).toMatchObject({ sharedMessages: 1, droppedMessages: 11 });
  expect(forked[0]!.changes).toMatchObject({
    isAgainstInherited: true,
    changed: [],
    sharedMessages: 8,
  });
});

test("a branch from before or after a summary, and its fork, are served as received once the original is gone", async () => {
  function script({ agent, tools, messages }: Request): Reply {
    if (JSON.stringify(messages.slice(1)).length > 12_000) return TOO_LONG;
    if (tools.length === 0) return "THE SUMMARY";
    return agent === "Fork" ? done("Forked.") : "Noted.";
  }
  const skein = await startWorkspace({}, { "*": script });
  const { chat, model, engine } = skein;
  for (const text of ["a".repeat(7_000), "b".repeat(7_000), "Last"]) {
    await chat.send(text);
    await chat.rests();
  }
  const seqs = (await chat.messages()).flatMap(({ author, seq }) =>
    author.kind === "person" ? seq! : [],
  );
  const { branches } = engine();
  const made = [];
  for (const seq of seqs) {
    const before = model.requests().length;
    const { id } = await branches.create(OPERATOR, chat.id, { id: `${seq}`, seq, text: "Edited" });
    await skein.session(id).rests();
    const fork = await skein.session(id).start("Fork", { provider: "fork" });
    await eventually(skein.session(id).notices).toMatchObject([{ pending: false }]);
    await skein.session(id).rests();
    made.push({ id, forkId: fork.id, received: model.requests().slice(before) });
  }
  await skein.chats().remove(OPERATOR, chat.id);
  await skein.crash();

  expect(made.map(({ received }) => received[0].raw.includes("THE SUMMARY"))).toEqual([
    false,
    false,
    true,
  ]);
  for (const { id, forkId, received } of made) {
    const [first, ...rest] = await stepsOf(skein, id);
    const steps = [first!, ...(await stepsOf(skein, forkId)), ...rest];
    expect(steps.map(onTheWire)).toEqual(received.map(({ raw }) => raw));

    const { pieces } = await skein.engine().exports.open(async () => OPERATOR, id, "json");
    let text = "";
    for await (const portion of pieces) text += portion;
    const { messages, children } = JSON.parse(text);
    expect(messages).toEqual(JSON.parse(JSON.stringify(await skein.session(id).messages("all"))));
    expect(children[0].messages[0].text).toBe("Task Fork.");
  }
});

test("signed reasoning is not served, and a link is served nothing", async () => {
  const delta = { reasoning_details: [{ type: "reasoning.encrypted", data: "SIGNED" }] };
  const raw = `data: ${JSON.stringify({ choices: [{ index: 0, delta }] })}\n\n`;
  const skein = await startSkein({
    chat: ({ called }) => (called.length > 0 ? "None." : { ...call("list_agents"), raw }),
  });
  const { chat, model, engine } = skein;
  expect(await engine().steps.read(OPERATOR, chat.id, "latest")).toMatchObject({ step: null });
  await chat.send("Any children?");
  await chat.rests();

  expect(model.requests()[1]!.raw).toContain("SIGNED");
  const steps = await stepsOf(skein, chat.id);
  expect(steps[0]!.reply).toMatchObject([{ name: "list_agents" }]);
  expect(JSON.stringify(steps)).not.toMatch(/SIGNED|engine-1/);
  await expect(engine().steps.read(OPERATOR, chat.id, "1")).rejects.toMatchObject(
    problem(404, /no such step/),
  );
  const link = await linkTo(skein, { detail: "full" });
  await expect(engine().steps.read(link as never, chat.id, "2")).rejects.toMatchObject({
    status: 403,
  });
});
