import { expect, test } from "vitest";
import type { ExternalAgent } from "@/lib/activations/external/agent";
import { call, delegate, done, tool } from "../engine/harness";
import { startLibrary } from "./support";

const LIMITED = ["read_file", "delegate", "workflow", "send_message"];
const DEVELOPER = { title: "Writer", extensions: [{ type: "builtin", name: "developer" }] };
const LEAD = {
  title: "Lead",
  extensions: [],
  sub_recipes: [{ name: "part", path: "writer.yaml" }],
};
const REFUSED = /write_file.*You cannot give a child a tool that you lack/;

const outsider: ExternalAgent = {
  name: "outsider",
  identity: "outsider",
  description: "Writes things.",
  trusted: false,
  run: async () => ({ stopReason: "completed", text: "Written." }),
};

/** A library with `writer`, and `lead` that declares it, and a child A with a short list of tools. */
async function start() {
  const skein = await startLibrary({ chat: "" }, { deps: () => ({ externalAgents: [outsider] }) });
  await skein.add(DEVELOPER, "writer.yaml");
  await skein.add(LEAD, "lead.yaml");
  const limited = await skein.chat.start("A", { tools: LIMITED });
  async function answerTo(agent: string, reply: ReturnType<typeof call>) {
    await skein.model.answer(agent, reply);
    return (await skein.model.next(agent)).toolAnswers.at(-1);
  }
  return { ...skein, limited, answerTo };
}

test.each([
  ["a list", delegate("B", { tools: ["write_file"] })],
  ["a fork", delegate("B", { provider: "fork", tools: ["write_file"] })],
  ["a recipe", delegate("B", { recipe: "writer" })],
  ["an external agent", delegate("B", { provider: "outsider" })],
  ["an external agent with a recipe", delegate("B", { provider: "outsider", recipe: "writer" })],
  ["a workflow", call("workflow", { script: 'return agent("Go", { tools: ["write_file"] })' })],
])("an agent cannot pass on a tool that it lacks through %s", async (_, reply) => {
  const { answerTo, limited } = await start();
  expect(await answerTo("A", reply)).toMatch(REFUSED);
  expect(await limited.children()).toEqual([]);
});

test("a recipe's list withholds a tool that no extension gives", async () => {
  const { start: run, model } = await startLibrary({}, { tools: [tool("novel", async () => "")] });
  await run({ prompt: "Go.", extensions: [] });
  const { tools, system } = await model.next("chat");
  expect(system).toContain("`more_tools`: agent_result, map_rows, read_output.");
  expect(tools).toEqual([
    "delegate",
    "list_agents",
    "send_message",
    "cancel_agent",
    "workflow",
    "ask_user",
    "more_tools",
    "final_output",
  ]);
});

test("an agent can run a recipe with fewer tools than it asks for", async () => {
  const { model } = await start();
  await model.answer(
    "A",
    delegate("B", { recipe: "writer", tools: ["read_file", "final_output"] }),
  );
  expect((await model.next("B")).tools).toEqual(["read_file", "more_tools", "final_output"]);
});

test("a recipe and its sub-recipes stay within the tools of the agent that named it", async () => {
  const { model, answerTo } = await start();
  await model.answer("A", delegate("B", { recipe: "lead" }));
  expect(await answerTo("B", delegate("C", { recipe: "part" }))).toMatch(REFUSED);
  expect(model.requests("B")[0]!.raw).not.toContain("ask_user");
});

test("a person can give any tool, and the parent cannot then give that child a new task", async () => {
  const { model, limited } = await start();
  const child = await limited.start("B", { tools: ["write_file"], delivery: "caller" });
  const followUp = call("send_message", { to: child.id, text: "Write more." });
  await model.answer("A", followUp);
  const waiting = await model.next("A");
  expect(waiting.toolAnswers.at(-1)).toMatch(REFUSED);
  expect((await model.answer("B", done("Written."))).tools).toContain("write_file");
  await child.reaches({ status: "completed" });
  waiting.reply(followUp);
  expect((await model.next("A")).toolAnswers).toEqual([
    waiting.toolAnswers[0],
    waiting.toolAnswers[0],
  ]);
  expect(await child.state()).toMatchObject({ status: "completed" });
});

test("a recipe gives its sub-recipe more tools than it has, and can follow it up", async () => {
  const { model, chat } = await start();
  const lead = await chat.start("Lead", { recipe: "lead" });
  await model.answer("Lead", delegate("B", { recipe: "part" }));
  const waiting = await model.next("Lead");
  expect(waiting.tools).not.toContain("write_file");
  expect((await model.answer("B", done("Written."))).tools).toContain("write_file");
  const child = await lead.child("B");
  await child.reaches({ status: "completed" });
  waiting.reply(call("send_message", { to: child.id, text: "Write more." }));
  expect((await model.next("B")).tools).toContain("write_file");
});

test("a fork with a list of its own does not get round it by a sub-recipe", async () => {
  const { model, chat, answerTo } = await start();
  await chat.start("Lead", { recipe: "lead" });
  await model.answer("Lead", delegate("F", { provider: "fork", tools: ["delegate"] }));
  expect(await answerTo("F", delegate("C", { recipe: "part" }))).toMatch(REFUSED);
});
