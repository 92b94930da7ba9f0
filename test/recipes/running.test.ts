import { describe, expect, test } from "vitest";
import type { ExternalAgent } from "@/lib/activations/external/agent";
import { OPERATOR, type Person } from "@/lib/domain/principal";
import {
  call,
  calls,
  done,
  eventually,
  expectEdgeLimits,
  inTurn,
  listenTo,
  problem,
  tool,
} from "../engine/harness";
import { linkTo } from "../engine/harness/team";
import { parameter, startLibrary, yamlOf } from "./support";

const SCHEMA = { type: "object", properties: { score: { type: "number" } }, required: ["score"] };
const SUB = {
  title: "Part",
  prompt: "Task {{ who }}. Size {{ size }}",
  parameters: [parameter("who"), parameter("size")],
};
const lead = (sub: object = {}) => ({
  prompt: "Lead.",
  extensions: [],
  sub_recipes: [
    { name: "part", path: "{{ recipe_dir }}/subs/part.yaml", values: { size: 3 }, ...sub },
  ],
});
const part = (who: string): [string, object] => [
  "delegate",
  { recipe: "part", label: who, parameters: { who, size: 9 } },
];
const member = (id: string): Person => ({
  kind: "person",
  id,
  name: id,
  role: "member",
  isFirstAdmin: false,
});

describe("a chat", () => {
  test("that is asked for again with the same prompt id starts once, also across a restart", async () => {
    const skein = await startLibrary({ chat: "Hello." });
    const asked = { recipe: (await skein.add({ prompt: "Greet." })).id, promptId: "once" };
    const [first, racing] = await Promise.all([skein.newChat(asked), skein.newChat(asked)]);
    await first.rests();
    await skein.restart();
    const later = await skein.newChat(asked);

    expect([racing.id, later.id]).toEqual([first.id, first.id]);
    expect(skein.model.requests()).toHaveLength(1);
    const anothers = await skein.engine().chats.create(member("other"), asked);
    expect(anothers.id).not.toBe(first.id);
  });

  test("is told of the team's recipes without their templates' braces", async () => {
    const { add, newChat, model } = await startLibrary({ chat: "Hello." });
    await add({
      title: "Writer",
      description: "Writes for {{ a }}.",
      parameters: [parameter("a")],
    });
    const chat = await newChat({});
    await chat.send("Hi");
    await chat.rests();
    expect(model.requests()[0]!.system).toContain("Writes for <a>.");
  });

  test("starts at once with the recipe's prompt, instructions and settings, which a fork keeps", async () => {
    const { start, model } = await startLibrary({ chat: "Hello.", F: done("Forked.") });
    const settings = { goose_provider: "openai", goose_model: "pinned", temperature: 0.2 };
    const recipe = {
      instructions: "Serve {{ a }}.",
      prompt: "Greet {{ a }}.",
      parameters: [parameter("a")],
      settings,
    };
    const chat = await start(recipe, { parameters: { a: "tea" } });
    expect(await chat.state()).toMatchObject({ title: "Helper", recipe: "Helper" });
    await chat.rests();
    const [first] = model.requests();
    expect(first).toMatchObject({
      firstUser: "Greet tea.",
      model: "pinned",
      body: { temperature: 0.2 },
    });
    expect(first!.system).toContain("Serve tea.");
    await (await chat.start("F", { provider: "fork" })).rests();
    expect(model.requests("F")[0]!.system).toBe(first!.system);
  });

  test("keeps its template, values and sub-recipes through an edit, a deletion and a restart", async () => {
    const skein = await startLibrary({ A: done("Done.") });
    const sub = await skein.add(SUB, "part.yaml");
    const recipe = { ...lead(), prompt: "{{ a }}", parameters: [parameter("a")] };
    const { id } = await skein.add(recipe);
    const chat = await skein.newChat({ recipe: id, parameters: { a: "tea" } });
    await skein.library().replace(OPERATOR, id, yamlOf({ instructions: "Changed." }));
    await skein.library().remove(OPERATOR, sub.id);
    await skein.crash();

    expect((await skein.model.answer("chat", calls(part("A")))).system).toContain("Be of help.");
    await (await chat.child("A")).reaches({ status: "completed" });
    expect(skein.model.requests("A")[0]!.firstUser).toContain("Size 3");
    expect(await skein.sessions().recipe(OPERATOR, chat.id)).toMatchObject({
      source: yamlOf(recipe),
      values: { a: "tea" },
    });
    expectEdgeLimits(skein);
  });

  test("is reminded of its schema, corrected, and shows its result", async () => {
    const script = inTurn(
      "Seven.",
      call("final_output", { score: "7" }),
      call("final_output", { score: 7 }),
      "Welcome.",
    );
    const { start, model } = await startLibrary({ chat: script });
    const chat = await start({ prompt: "Rate.", response: { json_schema: SCHEMA } });
    await chat.rests();
    expect(model.requests()[2]!.toolAnswers[0]).toMatch(/break the schema/);
    expect((await chat.texts()).at(-1)).toContain('"score": 7');
    await chat.send("Thanks.");
    await chat.reaches({ status: "idle" });
    expect(model.requests()).toHaveLength(4);
  });

  test("fails after two reminders, after five wrong results, or at max_turns", async () => {
    const { start, model } = await startLibrary({
      chat: "Prose.",
      Loop: call("list_agents"),
      Wrong: done("No score."),
    });
    const chat = await start({ prompt: "Rate.", response: { json_schema: SCHEMA } });
    await chat.reaches({ error: expect.stringMatching(/after 2 reminders/) });
    const wrong = await start({ prompt: "Task Wrong.", response: { json_schema: SCHEMA } });
    await wrong.reaches({ error: expect.stringMatching(/broke the schema 5 times/) });
    const loop = await start({ prompt: "Task Loop.", settings: { max_turns: 2 } });
    await loop.reaches({ error: expect.stringMatching(/2 model calls/) });
    expect([model.requests("chat").length, model.requests("Loop").length]).toEqual([3, 2]);
  });

  test("hears of the library as it was at its start, so that an import changes no request", async () => {
    const { chat, add, newChat, model } = await startLibrary({ chat: "Hello." });
    await chat.send("One.");
    await chat.rests();
    await add({ title: "Fact check" });
    for (const one of [chat, await newChat()]) await one.send("Two.").then(() => one.rests());
    const [before, after, fresh] = model.requests();
    expect([after!.system, after!.body.tools]).toEqual([before!.system, before!.body.tools]);
    expect(fresh!.system).toContain("- fact-check: Helps.");
  });
});

describe("a child", () => {
  test("runs on its pinned model and own tools, whatever the default and its parent have", async () => {
    const skein = await startLibrary({
      chat: inTurn(calls(part("A")), ""),
      A: call("final_output", { score: 1 }),
    });
    await skein.models().setDefaults(OPERATOR, { childModel: "openai/cheap" });
    const extensions = [{ type: "builtin", name: "developer" }];
    await skein.add(
      {
        ...SUB,
        extensions,
        settings: { goose_model: "pinned" },
        response: { json_schema: SCHEMA },
      },
      "part.yaml",
    );
    const child = await (await skein.start(lead())).child("A");
    await child.reaches({ result: { score: 1 }, model: "openai/pinned" });
    expect(skein.model.requests("A")[0]!.tools).toContain("shell");
    expect(skein.model.requests("chat")[0]!.tools).not.toContain("shell");
  });

  test("of a sequential sub-recipe waits for the one before, also after a crash", async () => {
    const skein = await startLibrary({ chat: inTurn(calls(part("A"), part("B"), part("C")), "") });
    await skein.add(SUB, "part.yaml");
    const chat = await skein.start(lead({ sequential_when_repeated: true }));
    for (const label of "ABC") await chat.child(label);
    await skein.crash();
    for (const at of [0, 1, 2]) {
      const asked = await skein.model.next("ABC"[at]!);
      expect((await chat.statuses()).slice(at)).toEqual(
        ["running", "queued", "queued"].slice(0, 3 - at),
      );
      asked.reply(done("Done."));
    }
    await chat.rests();
  });

  test("is told its recipe's instructions, and gets only the tools that a subagent lists", async () => {
    const { add, chat, model } = await startLibrary({ A: done("Done."), chat: "Noted." });
    await add(
      "---\nname: reader\ndescription: Reads.\ntools: Read\n---\nMind {{ braces }}.",
      "reader.md",
    );
    await (await chat.start("A", { recipe: "reader" })).rests();
    const { system, tools } = model.requests("A")[0]!;
    expect(system).toContain("Mind {{ braces }}.");
    expect(tools.filter((name) => /file|shell|delegate/.test(name))).toEqual(["read_file"]);
  });

  test("can be started by a workflow's script", async () => {
    const script = 'return agent("More.", { recipe: "part", parameters: { who: "A", size: 2 } });';
    const { add, chat, model } = await startLibrary({
      chat: inTurn(call("workflow", { script }), "Noted."),
      A: done("Sized."),
    });
    await add(SUB, "part.yaml");
    await chat.send("Go.");
    await chat.rests();
    expect(model.requests("A")[0]!.firstUser).toBe("Task A. Size 2\n\nMore.");
    expect(model.requests("chat")[1]!.toolAnswers[0]).toContain("Sized.");
  });

  test("that is external gets the instructions and the schema, and is refused checks", async () => {
    const prompts: string[] = [];
    const outsider: ExternalAgent = {
      name: "outsider",
      identity: "outsider",
      description: "Rates things.",
      trusted: true,
      async run({ prompt }) {
        prompts.push(prompt);
        return { stopReason: "completed", text: '{"score": 4}' };
      },
    };
    const { add, activate, chat } = await startLibrary(
      { chat: "Noted." },
      { deps: () => ({ externalAgents: [outsider] }) },
    );
    const request = { provider: "outsider", recipe: "helper" };
    await add({ extensions: [], response: { json_schema: SCHEMA } });
    await (
      await activate("A", request)
    ).result;
    expect(await chat.children()).toMatchObject([{ result: { score: 4 } }]);
    expect(prompts[0]).toMatch(/Be of help[^]*Task A[^]*score/);
    await add({ retry: { max_retries: 1, checks: [] } });
    await expect(activate("B", request)).rejects.toMatchObject(problem(400, /retry checks/));
  });

  test("is refused with the field for a wrong recipe or value, and a file parameter is only text", async () => {
    const { add, activate, model } = await startLibrary({
      "*": done("Done."),
      chat: done("Done."),
    });
    await add({ prompt: "Task A. {{ f }}", parameters: [parameter("f", "file")] });
    await expect(activate("A", { recipe: "other" })).rejects.toMatchObject(
      problem(400, /^recipe: .*helper/),
    );
    await expect(activate("A", { recipe: "helper" })).rejects.toMatchObject(
      problem(400, /^parameters.f: is required/),
    );
    await (
      await activate("A", { recipe: "helper", parameters: { f: import.meta.filename } })
    ).result;
    expect(model.requests("A")[0]!.firstUser).toContain(`Task A. ${import.meta.filename}\n`);
  });
});

describe("checks", () => {
  const retry = (more: object = {}) => ({
    prompt: "Task A.",
    retry: { max_retries: 1, checks: [{ type: "shell", command: "test -f out" }], ...more },
  });
  const write = call("write_file", { path: "out", content: "x" });

  test("send a child back to work, and its second result is the one delivered", async () => {
    const skein = await startLibrary(
      { A: inTurn(done("Early."), write, done("Late.")), chat: "Noted." },
      { chat: { approvals: "automatic" } },
    );
    await skein.add(retry({ on_failure: "echo cleaned" }));
    const child = await skein.chat.start("A", { recipe: "helper" });
    await child.reaches({ status: "completed", result: { summary: "Late." } });
    const [first, second, third] = skein.model.requests("A");
    expect(second!.lastUser).toMatch(/"test -f out" failed.*retry 1 of 1/);
    expect(second!.messages.slice(0, 3)).toEqual(first!.messages);
    expect(third!.called).toEqual(["final_output", "write_file"]);
    expect(JSON.stringify(await child.messages())).toContain('"text":"cleaned"');
    expect(await skein.chat.notices()).toHaveLength(1);
  });

  test("keep a result and its files from a live link until they pass", async () => {
    const files = [{ address: "out", unavailable: "missing" as const }];
    const skein = await startLibrary(
      { chat: "Noted." },
      {
        deps: () => ({
          reviewReply: (_, texts) => (texts[0] === "It." ? Promise.resolve({ files }) : undefined),
        }),
      },
    );
    await skein.add(retry({ checks: [{ type: "shell", command: "true" }] }));
    const child = await skein.chat.start("A", { recipe: "helper" });
    const { events } = listenTo(await skein.sessions().watch(await linkTo(skein), child.id));
    await skein.model.answer("A", done("It."));
    await eventually(() => events.flatMap(({ revised = [] }) => revised)).toMatchObject([
      { parts: [{ arguments: '{"summary":"It."}' }] },
      { notes: { files: [{ address: "out" }] } },
    ]);
  });

  test("fail a chat once the retries are spent, and start again at Retry", async () => {
    const { start } = await startLibrary({ A: inTurn("Done.", "Done.", write, "Done.") });
    const chat = await start(retry(), { approvals: "automatic" });
    await chat.reaches({ error: 'The check "test -f out" still failed after 2 attempts.' });
    await chat.resume();
    await chat.reaches({ status: "idle", error: null });
  });

  test("wait for approval in a real shell, across a crash, and a refusal ends the run", async () => {
    const skein = await startLibrary({ A: "Done." }, {}, { SKEIN_SHELL: "real" });
    const chat = await skein.start(retry());
    await chat.reaches({ status: "waiting" });
    await skein.crash();
    const [ask] = (await chat.state()).asks;
    expect(ask!.detail).toBe("test -f out");
    await skein
      .engine()
      .approvals.answer(OPERATOR, chat.id, ask!.id, { allow: false, reach: "once" });
    await chat.reaches({ error: expect.stringMatching(/could not be run/) });
    expect(skein.model.requests()).toHaveLength(1);
  });

  test("that a crash cut short run again, without the model", async () => {
    const skein = await startLibrary({ A: "Done." });
    const chat = await skein.start(retry({ checks: [{ type: "shell", command: "sleep 1" }] }));
    await expect
      .poll(() => skein.engine().trees.cached(chat.id)?.session.begunCalls.length, {
        timeout: 20_000,
      })
      .toBe(1);
    await skein.crash();
    await chat.reaches({ status: "idle" });
    expect((await chat.texts()).filter(Boolean).slice(-2)).toEqual([
      expect.stringMatching(/^Interrupted/),
      "[No output]",
    ]);
    expect(skein.model.requests()).toHaveLength(1);
  });
});

describe("the library", () => {
  test("names a missing sub-recipe before anything runs, and links it when it comes", async () => {
    const { add, newChat, library, model } = await startLibrary({ chat: "Hello." });
    const { id, missing } = await add(lead());
    expect(missing).toEqual(["{{ recipe_dir }}/subs/part.yaml"]);
    await expect(newChat({ recipe: id })).rejects.toMatchObject(
      problem(400, /^sub_recipes: .*part.yaml/),
    );
    expect(model.requests()).toEqual([]);
    await add(SUB, "part.yaml");
    expect(await library().get(OPERATOR, id)).toMatchObject({ missing: [], warnings: [] });
  });

  test("names what is unavailable, and gives an MCP server's tools only if it is here", async () => {
    const { add, newChat, model } = await startLibrary(
      { chat: "Hello." },
      { tools: ["mcp__wiki__find", "mcp__mail__send"].map((name) => tool(name, async () => "")) },
    );
    const extensions = ["wiki", "tracker"].map((name) => ({
      type: "stdio",
      name,
      cmd: "absent",
      args: [],
    }));
    const { id, warnings } = await add({
      prompt: "Go.",
      extensions,
      settings: { goose_provider: "absent", goose_model: "big" },
    });
    expect(warnings).toEqual([
      expect.stringMatching(/^extensions.1: "tracker" is not available here, so/),
      expect.stringMatching(
        /^settings.goose_model: absent\/big is not connected, so the usual model/,
      ),
    ]);
    await (await newChat({ recipe: id })).rests();
    expect(model.requests()[0]!.tools.filter((name) => name.startsWith("mcp"))).toEqual([
      "mcp__wiki__find",
    ]);
  });

  test("gives the same error at every way in", async () => {
    const { add, library, newChat } = await startLibrary();
    const { id } = await add({});
    const file = { name: "a.yaml", source: yamlOf({ title: undefined }) };
    for (const attempt of [
      () => library().add(OPERATOR, file),
      () => library().check(OPERATOR, file),
      () => library().replace(OPERATOR, id, file.source),
      () => newChat({ recipeFiles: [file] }),
    ]) {
      await expect(attempt()).rejects.toMatchObject({ status: 400, message: "title: is required" });
    }
    await expect(add({ response: { json_schema: { type: "string" } } })).rejects.toMatchObject(
      problem(400, /^response.json_schema: /),
    );
  });

  test("replaces a person's own file, never another's, and outlasts a restart", async () => {
    const { add, library, restart } = await startLibrary();
    const first = await add({}, "a.yaml", member("one"));
    expect(await add({ prompt: "New." }, "a.yaml", member("one"))).toMatchObject({
      id: first.id,
      hasPrompt: true,
    });
    await add({}, "a.yaml", member("two"));
    await restart();
    expect((await library().list(member("two"))).recipes).toMatchObject([
      { name: "helper", canChange: false },
      { name: "helper-2", canChange: true },
    ]);
  });
});
