import { expect, test } from "vitest";
import { OPERATOR } from "@/lib/domain/principal";
import { smallestLists } from "@/lib/tools/mcp/tool-list";
import { brief, call, done, eventually, inTurn, slowTool, startSkein, tool } from "./harness";

const through = (name: string, args?: unknown) =>
  call("more_tools", { action: "call", name, arguments: args });

test("a child lists and describes what it was not sent, and its request only grows", async () => {
  const { chat, model } = await startSkein();
  await chat.start("A", { tools: ["delegate", "ask_user"] });
  const first = await model.answer("A", call("more_tools", { action: "list" }));
  expect(first.tools).toEqual(["more_tools", "final_output"]);
  expect(first.system).not.toContain("# Delegating");

  await model.answer("A", call("more_tools", { action: "describe", name: "delegate" }));
  await model.answer("A", call("more_tools", { action: "describe", name: "cancel_agent" }));
  await model.answer("A", call("more_tools", { action: "describe", name: "final_output" }));
  const last = await model.next("A");
  const [list, description, refusal, closing] = last.toolAnswers;
  expect(closing).toContain('"summary"');
  expect(list!.match(/^\w+(?=: )/gm)).toEqual(["delegate", "ask_user", "read_output"]);
  expect(description).toMatch(/# Delegating.*Its arguments: .*"task"/s);
  expect(description).not.toContain("send_message");
  expect(refusal).toMatch(/no tool named "cancel_agent"/);
  expect(last.raw.startsWith(first.raw.slice(0, -"]}".length))).toBe(true);
});

test("people see the call that is wrapped, and the model sees the call that it made", async () => {
  const { chat, model, crash } = await startSkein();
  const lead = await chat.start("A");
  const made = through("delegate", brief("B"));
  await model.answer("A", made);
  const { messages, raw } = await model.next("A");
  const sent = messages.flatMap(({ tool_calls = [] }) => tool_calls);
  expect(sent.map((one) => [one.function.name, JSON.parse(one.function.arguments)])).toEqual(
    made.calls,
  );
  const id = sent[0]!.id;
  expect((await lead.messages()).slice(1).flatMap(({ parts }) => parts)).toEqual([
    { type: "tool-call", id, name: "delegate", arguments: JSON.stringify(brief("B")) },
    expect.objectContaining({ type: "tool-result", name: "delegate", isError: false }),
  ]);
  expect((await lead.snapshot()).cards.at(-1)).toMatchObject({ label: "B", callId: id });
  await crash();
  expect((await model.next("A")).raw).toBe(raw);
});

test("a wrapped call that must not run twice is not run again after a crash", async () => {
  const pay = slowTool("pay", false);
  const { chat, model, crash } = await startSkein({}, { tools: [pay.tool] });
  await chat.send("Pay");
  await model.answer("chat", through("pay"));
  await eventually(() => pay.runs).toBe(1);
  await crash();
  expect((await model.next("chat")).last.content).toMatch(/outcome unknown/);
  expect(pay.runs).toBe(1);
});

test("a wrapped call is held to the approval mode and to the list of tools", async () => {
  const wipe = { ...tool("wipe", async () => "Wiped."), needs: () => ({ changesThings: true }) };
  const { chat, model, engine } = await startSkein({}, { tools: [wipe] });
  await engine().approvals.change(OPERATOR, chat.id, { mode: "read-only" });
  const child = await chat.start("A", { tools: ["wipe", "ask_user"] });
  await model.answer("A", through("wipe"));
  await model.answer("A", through("delegate", brief("B")));
  const { toolAnswers } = await model.answer("A", through("ask_user", '{"question":"Which?"}'));
  expect(toolAnswers).toEqual([
    expect.stringContaining("read-only"),
    expect.stringContaining('no tool named "delegate"'),
  ]);
  await child.reaches({ asks: [{ kind: "question", title: "Which?" }] });
});

test.each([
  [{ action: "call" }, /^name: must say which tool/],
  [{ action: "call", name: "cancel_agent", id: "x" }, /"id"/],
  [{ name: "list_agents" }, /^action: /],
])("the malformed call %j is told what is wrong", async (args, fault) => {
  const { chat, model } = await startSkein();
  await chat.start("A");
  await model.answer("A", call("more_tools", args));
  expect((await model.answer("A", done("Done"))).last.content).toMatch(fault);
});

test("of the MCP servers, the smallest are defined for as long as they fit", () => {
  const listOf = (chars: number) => ({ tools: [{ description: "x".repeat(chars) }], leftOut: 0 });
  const [large, small, medium, another] = [20_000, 500, 4_000, 4_500].map(listOf);
  expect([...smallestLists([large, small, medium, another] as never)]).toEqual([small, medium]);
});

test("a wrapped call's answer goes back under the name that the model called", async () => {
  const { chat, engine } = await startSkein({ chat: inTurn(through("list_agents"), "Done.") });
  await chat.send("Go");
  await chat.rests();
  const { step } = await engine().steps.read(OPERATOR, chat.id, "latest");
  expect(step!.request.messages.at(-1)).toMatchObject({
    parts: [{ type: "tool-result", name: "more_tools", text: "[]" }],
    traits: [],
  });
});
