import { expect, test } from "vitest";
import { MAX_THREAD_COMMENTS, MAX_TREE_COMMENT_CHARS } from "@/lib/domain/comments";
import { toolCallsOf } from "@/lib/domain/message";
import { OPERATOR } from "@/lib/domain/principal";
import { BROKEN, call, done, eventually, inTurn, listenTo, problem, startSkein } from "./harness";
import { addPerson, linkTo } from "./harness/team";

/** A chat for the team, with a child that has made one call and given its result. */
async function reviewed() {
  const skein = await startSkein(
    {
      chat: "Noted.",
      A: inTurn(call("list_agents", { hidden: "argument" }), done("Three."), done("Four.")),
      Bad: BROKEN,
    },
    { chat: { visibility: "team" } },
  );
  const [ada, bob] = [await addPerson(skein, "Ada"), await addPerson(skein, "Bob")];
  const child = await skein.chat.start("A");
  await skein.chat.rests();
  const messages = await child.messages();
  const [toolCall, result] = messages.flatMap(({ seq, parts }) =>
    toolCallsOf(parts).map(({ id }) => ({ seq, callId: id })),
  );
  const steps = { task: { seq: messages[0].seq }, toolCall, result };
  const comments = () => skein.engine().comments;
  const say = (person, step, text: string, id?: string) =>
    comments().add(person, child.id, { ...step, text }, id);
  const threads = async (reader: any = OPERATOR, id = skein.chat.id) =>
    (await comments().threads(reader, id)).threads;
  const texts = async (reader?, id?) =>
    (await threads(reader, id)).flatMap((thread) => thread.comments.map(({ text }) => text));
  return { skein, ada, bob, child, steps, comments, say, threads, texts };
}

test("a step has one thread, which is live, survives a restart and stores a repeat once", async () => {
  const { skein, ada, bob, child, steps, comments, say, threads } = await reviewed();
  const stream = listenTo(await skein.chat.watch());
  const [first] = await Promise.all([
    say(ada, steps.result, "Too few?", "one"),
    say(ada, steps.result, "Too few?", "one"),
    say(bob, steps.result, "With a \0 in it."),
  ]);
  expect(first.subject).toEqual({ kind: "result", quote: '{"summary":"Three."}' });
  await comments().resolve(bob, skein.chat.id, first.id, true);
  await eventually(() => stream.events.at(-1)).toMatchObject({
    threads: [{ id: first.id, resolved: { by: { name: "Bob" } } }],
  });

  await skein.restart();
  await say(ada, steps.result, "Too few?", "one");
  expect(await threads()).toMatchObject([
    {
      sessionId: child.id,
      ...steps.result,
      resolved: { by: { id: "bob" } },
      comments: [{ text: "Too few?", author: { name: "Ada" } }, { text: "With a \0 in it." }],
    },
  ]);
  expect((await say(ada, steps.result, "Not yet.")).resolved).toBeNull();
});

test("members comment, authors edit, and authors or the chat's owner delete", async () => {
  const { skein, ada, bob, child, steps, comments, say, texts } = await reviewed();
  const viewer = await addPerson(skein, "Vi", "viewer");
  const { id } = await say(ada, steps.task, "First", "one");
  await expect(say(viewer, steps.task, "Me too")).rejects.toMatchObject(problem(403, /only read/));
  await expect(comments().resolve(viewer, child.id, id, true)).rejects.toMatchObject(
    problem(403, /only read/),
  );
  await expect(comments().edit(bob, child.id, "one", "X")).rejects.toMatchObject(
    problem(403, /author/),
  );
  await expect(comments().remove(bob, child.id, "one")).rejects.toMatchObject(
    problem(403, /owner/),
  );
  await comments().edit(ada, child.id, "one", "Second");
  expect(await texts(viewer)).toEqual(["Second"]);

  const stream = listenTo(await skein.chat.watch());
  await comments().remove({ ...bob, isFirstAdmin: true }, child.id, "one");
  await eventually(() => stream.events.at(-1)).toMatchObject({ threadsRemoved: [id] });
  expect(await skein.database.select("select id from threads")).toEqual([]);
});

test("an address with no step, and a comment past a limit, are refused by name", async () => {
  const { ada, steps, say, texts } = await reviewed();
  const { task, toolCall } = steps;
  for (const [step, refusal] of [
    [{ seq: 99 }, problem(404, /no message/)],
    [{ seq: task.seq - 1 }, problem(404, /no message/)],
    [{ ...task, callId: toolCall.callId }, problem(404, /no call/)],
    [{ seq: toolCall.seq }, problem(400, /callId/)],
    [{ seq: toolCall.seq + 1 }, problem(400, /tool's answer/)],
  ]) {
    await expect(say(ada, step, "Hm")).rejects.toMatchObject(refusal);
  }
  await Promise.all(Array.from({ length: MAX_THREAD_COMMENTS }, () => say(ada, task, "More")));
  await expect(say(ada, task, "More")).rejects.toMatchObject(problem(409, /at most 50 comments/));
  await expect(say(ada, toolCall, "x".repeat(MAX_TREE_COMMENT_CHARS))).rejects.toMatchObject(
    problem(409, /500,000 characters/),
  );
  expect(await texts()).toHaveLength(MAX_THREAD_COMMENTS);
});

test("no model reads a comment until it is sent, and then once, with its step", async () => {
  const { skein, ada, bob, child, steps, comments, say, threads } = await reviewed();
  await say(ada, steps.task, "@agent between us");
  await say(ada, steps.toolCall, "Why this?", "why");
  expect(await child.state()).toMatchObject({ status: "completed", activationNumber: 1 });

  await Promise.all([ada, bob].map(() => comments().send(bob, skein.chat.id, "why")));
  await child.reaches({ result: { summary: "Four." } });
  await skein.chat.rests();
  const words = "> The call of list_agents\n\nAda wrote: Why this?";
  expect((await child.texts()).filter((text) => text.includes("Why this?"))).toEqual([words]);
  const read = [...(await child.texts("agent")), ...(await skein.chat.texts("agent"))];
  expect(read.find((text) => text.includes(words))).toContain("argument");
  expect(read.join()).not.toContain("between us");
  expect((await threads())[1].comments).toMatchObject([{ isSent: true }]);
  const shared = await skein.sessions().snapshot(await linkTo(skein), child.id);
  expect(JSON.stringify(shared.messages)).not.toContain("hidden");
});

test("a mention's mark leads to the thread, and stays until that is seen or deleted", async () => {
  const { skein, ada, bob, child, steps, comments, say } = await reviewed();
  const mark = (id: string, changes = {}) => skein.engine().chatList.mark(bob, id, changes);
  const { id } = await say(ada, steps.result, "Look", "one");
  expect(await mark(child.id)).toMatchObject({ mentioned: false });
  await comments().edit(ada, child.id, "one", "Look, @Bob");
  await mark(skein.chat.id, { seen: true });
  expect(await mark(child.id, { seen: true })).toMatchObject({
    mention: { sessionId: child.id, thread: { id, ...steps.result } },
  });
  expect(await mark(child.id, { seen: true, threadId: id })).toMatchObject({ mentioned: false });

  await comments().edit(ada, child.id, "one", "Do look, @Bob");
  expect(await mark(child.id)).toMatchObject({ mentioned: false });
  await say(ada, steps.task, "@Bob again", "two");
  expect(await mark(child.id)).toMatchObject({ mentioned: true });
  await comments().remove(ada, child.id, "two");
  expect(await mark(child.id)).toMatchObject({ mentioned: false, mention: null });
});

test("a link shows comments only by choice, on steps that it shows, and as they were if frozen", async () => {
  const { skein, ada, child, steps, comments, say, threads, texts } = await reviewed();
  const mailed = await addPerson(skein, "eve@example.com");
  await skein.chat.start("Bad");
  await skein.chat.rests();
  for (const { seq, notes } of await skein.chat.notices()) {
    await comments().add(ada, skein.chat.id, { seq, text: `On ${notes.ending.label}` });
  }
  await say(mailed, steps.result, "@eve@example.com and @Ada", "one");
  await say(ada, steps.toolCall, "On the call");
  const onResult = "@A member and @Ada";
  const shownBy = async (terms: object, id?: string) =>
    texts(await linkTo(skein, { comments: true, ...terms }, id), id);

  expect(await texts(await linkTo(skein, { detail: "full" }))).toEqual([]);
  expect(await shownBy({})).toEqual([onResult]);
  expect(await shownBy({ detail: "full" })).toEqual(["On A", onResult, "On the call"]);
  expect(await shownBy({ detail: "full", childTranscripts: false })).toEqual(["On A"]);
  expect(await shownBy({ detail: "full" }, child.id)).toEqual([onResult, "On the call"]);

  const frozen = await linkTo(skein, { comments: true, live: false });
  await comments().remove(mailed, child.id, "one");
  await say(ada, steps.task, "Later");
  await skein.restart();
  expect(await threads(frozen)).toMatchObject([
    { comments: [{ text: onResult, author: { id: "", name: "A member" }, mentionedIds: [] }] },
  ]);
});

test("an export has each thread after its message, and a chat's threads are deleted with it", async () => {
  const { skein, ada, steps, say } = await reviewed();
  await say(ada, steps.toolCall, "# Not a heading");
  const exported = async (format, reader: any = OPERATOR) => {
    const { pieces } = await skein.engine().exports.open(async () => reader, skein.chat.id, format);
    let text = "";
    for await (const piece of pieces) text += piece;
    return text;
  };
  expect(await exported("markdown")).toMatch(
    /#### Comments on the call of list\\_agents\n\n\*\*Ada\*\* · .*\n\n> # Not a heading/,
  );
  const { messages } = JSON.parse(await exported("json")).children[0];
  expect(messages.filter(({ threads }) => threads)).toMatchObject([
    { seq: steps.toolCall.seq, threads: [{ callId: steps.toolCall.callId }] },
  ]);
  expect(await exported("json", await linkTo(skein, { detail: "full" }))).not.toContain("threads");

  await skein.engine().chats.remove(OPERATOR, skein.chat.id);
  expect(await skein.database.select("select id from threads")).toEqual([]);
});
