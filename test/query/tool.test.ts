import { expect, test } from "vitest";
import { queryTool } from "@/lib/tools/query/query-tool";
import { call, calls, delegate } from "../engine/harness";
import { startWorkspace } from "../workspace/support";

const SUM = "SELECT sum(n) AS n FROM 'a.csv'";

test("paths start from the working directory, and a read-only chat can query but not write", async () => {
  const { put, sh, text, setMode, onDisk } = await startWorkspace();
  put({ "data/a.csv": "n\n1\n2\n" });
  await sh("cd data");
  expect(await text("query", { sql: SUM, output: "sum.json" })).toBe(
    "Wrote 1 row to sum.json.\nn\n3",
  );
  expect(JSON.parse(onDisk("data/sum.json"))).toEqual([{ n: 3 }]);
  expect(await text("query", { sql: "FROM 'b.csv'" })).toBe('"b.csv" does not exist.');
  await setMode("read-only");
  expect(await text("query", { sql: SUM })).toBe("1 row.\nn\n3");
  expect(await text("query", { sql: SUM, output: "b.csv" })).toContain("this chat is read-only");
});

test("a read that follows a query's output in one reply finds the file", async () => {
  const { chat, model } = await startWorkspace();
  await chat.send("Go");
  await model.answer(
    "chat",
    calls(
      ["query", { sql: "SELECT 41 + 1 AS n", output: "a.csv" }],
      ["read_file", { path: "a.csv" }],
    ),
  );
  expect((await model.next("chat")).toolAnswers.at(-1)).toContain("42");
});

test.each([
  [["query"], undefined, "needs the tool read_file"],
  [["query", "read_file"], "b.csv", "needs the tool write_file"],
])("with only %j, a child's query is refused", async (tools, output, why) => {
  const { chat, model } = await startWorkspace();
  await chat.send("Go");
  await model.answer("chat", delegate("A", { tools }));
  await model.answer("A", call("query", { sql: SUM, output }));
  expect((await model.next("A")).toolAnswers.at(-1)).toContain(why);
});

test("where there is no engine, the tool says why it is absent", async () => {
  const tool = queryTool(undefined, {} as never, {} as never);
  expect(tool.description).toContain("needs a native library");
  await expect(tool.run({ sql: SUM }, {} as never)).rejects.toThrow("needs a native library");
});
