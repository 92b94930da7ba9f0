import { beforeAll, expect, test } from "vitest";
import type { Tool } from "@/lib/agent/tool-calls/tool";
import { OPERATOR } from "@/lib/domain/principal";
import { bundleCommand } from "@/scripts/build.js";
import {
  brief,
  call,
  calls,
  done,
  eventually,
  slowTool,
  startSkein,
  tool,
} from "../engine/harness";
import { startWorkspace } from "./support";

beforeAll(bundleCommand, 60_000);

test("each call of a reply sees the files and the directory that the calls before it left", async () => {
  const { chat, model } = await startWorkspace();
  await chat.send("Go on.");
  await model.answer(
    "chat",
    calls(
      ["write_file", { path: "pkg/a.txt", content: "one" }],
      ["read_file", { path: "pkg/a.txt" }],
      ["edit_file", { path: "pkg/a.txt", old_text: "one", new_text: "two" }],
      ["shell", { command: "cat pkg/a.txt; echo three > pkg/a.txt" }],
      ["shell", { command: "cd pkg" }],
      ["read_file", { path: "a.txt" }],
      ["delegate", brief("A")],
    ),
  );
  const { toolAnswers } = await model.answer("chat", "Done.");
  expect([1, 3, 5].map((at) => toolAnswers[at])).toEqual(["1\tone", "two", "1\tthree"]);
  await model.answer("A", call("read_file", { path: "a.txt" }));
  expect((await model.answer("A", done("Ok."))).toolAnswers).toEqual(["1\tthree"]);
});

/** An engine whose tools `look`, `change` and `guarded` note that they ran. */
async function start(...others: Tool[]) {
  const ran: string[] = [];
  const noting = (name: string) => tool(name, async () => (ran.push(name), "Ran."));
  const ask = { kind: "approval", title: "Change", scopes: {} } as const;
  const tools: Tool[] = [
    { ...noting("look"), workspace: "reads" },
    { ...noting("change"), workspace: "changes", repeatable: false },
    { ...noting("guarded"), workspace: "changes", needs: () => ({ changesThings: true, ask }) },
    noting("other"),
    ...others,
  ];
  const skein = await startSkein({}, { tools });
  async function reply(...names: string[]) {
    await skein.chat.send("Go on.");
    await skein.model.answer("chat", calls(...names.map((name): [string, object] => [name, {}])));
  }
  return { ...skein, ran, reply };
}

test("a slow call outside the workspace holds up nothing, and reads run together", async () => {
  const [fetch, scan] = [slowTool("fetch"), slowTool("scan")];
  const { reply, ran } = await start(fetch.tool, { ...scan.tool, workspace: "reads" });
  await reply("fetch", "change", "scan", "look", "change");
  await eventually(async () => ran).toEqual(["change", "look"]);
  scan.open();
  await eventually(async () => ran).toEqual(["change", "look", "change"]);
  expect(fetch.runs).toBe(1);
});

test("calls wait behind one that needs approval, also over a crash", async () => {
  const { reply, ran, chat, crash, engine, model } = await start();
  await reply("guarded", "look", "change", "other");
  await chat.reaches({ status: "waiting", busy: false });
  await crash();
  await chat.reaches({ status: "waiting", busy: false });
  expect(ran).toEqual(["other"]);
  const [ask] = (await chat.state()).asks;
  await engine().approvals.answer(OPERATOR, chat.id, ask!.id, { allow: true, reach: "once" });
  await model.next("chat");
  expect(ran).toEqual(["other", "guarded", "look", "change"]);
});

test("after a crash only the call under way has an unknown outcome, and the rest run", async () => {
  const build = slowTool("build", false);
  const { reply, ran, crash, model } = await start({ ...build.tool, workspace: "changes" });
  await reply("build", "change", "look");
  await build.reached;
  await crash();
  const { toolAnswers } = await model.next("chat");
  expect(toolAnswers).toEqual([expect.stringContaining("outcome unknown"), "Ran.", "Ran."]);
  expect(ran).toEqual(["change", "look"]);
});

test("after Stop the calls whose turn had not come are known not to have run", async () => {
  const build = slowTool("build", false);
  const { reply, ran, chat, model } = await start({ ...build.tool, workspace: "changes" });
  await reply("build", "look", "change");
  await build.reached;
  await chat.stop();
  await chat.send("What happened?");
  const { toolAnswers } = await model.next("chat");
  expect(toolAnswers.map((text) => text.split(":")[0])).toEqual([
    "Interrupted",
    "Not run",
    "Not run",
  ]);
  expect(ran).toEqual([]);
});
