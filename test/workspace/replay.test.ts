import * as fs from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { expect, test } from "vitest";
import { BROKEN, call, done, inTurn } from "../engine/harness";
import { runs } from "../workflows/support";
import { startWorkspace } from "./support";

const SCRIPT = `const found = await ask("Finder").catch(() => ({ summary: "nothing" }));
  return (await agent("Task Writer. Report " + found.summary, { label: "Writer" })).summary;`;

const write = (path: string, content: string) => call("write_file", { path, content });

test("a replay replaces the files of the first run, but no change that it has not read", async () => {
  const { chat, model, folder, put } = await startWorkspace(
    {},
    { chat: runs(SCRIPT), Finder: inTurn(BROKEN, done("gold")) },
  );
  const textOf = (path: string) => fs.readFileSync(join(folder, path), "utf8");
  await chat.send("Go.");
  for (const path of ["report.md", "table.csv"]) await model.answer("Writer", write(path, "first"));
  await model.answer("Writer", done("Written."));
  await chat.rests();
  // A file's time can lag the clock by a tick of the kernel.
  await delay(20);
  put({ "report.md": "edited by hand" });

  await (await chat.child("Finder")).resume();
  await model.answer("Writer", write("table.csv", "second"));
  await model.answer("Writer", write("table.csv", "third"));
  await model.answer("Writer", write("report.md", "second"));
  const refused = await model.answer("Writer", call("read_file", { path: "report.md" }));
  expect(refused.toolAnswers.at(-1)).toMatch(/"report.md" has changed since/);
  expect(["report.md", "table.csv"].map(textOf)).toEqual(["edited by hand", "third"]);

  await model.answer("Writer", write("report.md", "edited by hand, and gold"));
  await model.next("Writer");
  expect(textOf("report.md")).toBe("edited by hand, and gold");
});
