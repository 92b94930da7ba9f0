import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { OPERATOR } from "@/lib/domain/principal";
import { readWorkbook } from "@/lib/tables/read";
import { writeXlsx } from "@/lib/tables/write-xlsx";
import { BROKEN, call, done, eventually, expectEdgeLimits, type Request } from "../engine/harness";
import { maps, noted, notes, RUN, SCHEMA, sheetOf, startRows } from "./support";

test("the caller talks on, and gets one notice and a sheet in the input's order", async () => {
  const input =
    'Orders;;\n\nid;name;memo\n007;A;"{{name}} $& ;"\n;;\n008;B;01/02/2024\n009;C;=1+1\n';
  const skein = await startRows(input, {
    chat: maps({ task: "Task {{ name }}. Memo: {{memo}}" }),
    B: BROKEN,
    C: noted("=cmd()"),
  });
  const { chat, model, lines, notices } = skein;
  await chat.send("Go");
  const first = await model.next("A");
  expect(first.userTexts.at(-1)).toContain("Task A. Memo: {{name}} $& ;");
  await chat.reaches({ status: "idle", busy: true });
  await chat.send("Still there?");
  await eventually(() => model.requests("chat").length).toBe(3);
  await chat.stop();
  await chat.resume();
  expect(await notices()).toEqual([]);

  first.reply(noted("0012"));
  await chat.rests();
  expect(lines()).toEqual([
    "Orders;;",
    "",
    "id;name;memo;note;error",
    '007;A;"{{name}} $& ;";0012;',
    ";;",
    expect.stringMatching(/^008;B;01\/02\/2024;;.*The model is broken/),
    "009;C;=1+1;'=cmd();",
  ]);
  const [notice, ...more] = await notices();
  expect(more).toEqual([]);
  expect(notice).toContain("Rows: 2 of 3 completed, 1 failed.");
  expect(notice).toContain('Output: "out.csv"');
  expect(notice).toContain('Sheet row 4: {"note":"0012"}');
  expect(notice).toMatch(/1 row failed \(6\): .*The model is broken/);
  expect(model.requests("chat").at(-1)!.userTexts.join()).toContain(notice);
  expect(await skein.card()).toMatchObject({
    status: "completed",
    calls: 3,
    completed: 2,
    failed: 1,
  });
  expectEdgeLimits(skein);
});

test("a workbook keeps its dates and codes, and what a model wrote stays text", async () => {
  const cells = ["A", { value: 45_352, format: "yyyy-mm-dd" }, { value: 123, format: "00000" }];
  const rows = [["name", "day", "zip"], cells];
  const input = await writeXlsx([
    { name: "Other", rows: [["x"], ["y"]] },
    { name: "Data", rows },
  ]);
  const { start, chat, model, folder } = await startRows(input, { A: noted("=1+1") });
  await start({ sheet: "Data", task: "Task {{name}}. {{day}} {{zip}}", output: "out.xlsx" });
  await chat.rests();
  expect(model.requests("A")[0]!.userTexts.at(-1)).toContain("2024-03-01 00123");
  const { sheets } = await readWorkbook(readFileSync(join(folder, "out.xlsx")));
  expect(sheets[0]!.rows[0]).toEqual(["name", "day", "zip", "note", "error"]);
  expect(sheets[0]!.rows[1]!.slice(0, 4)).toEqual([...cells, "=1+1"]);
});

test("every record of JSON Lines gets a child, and keeps its digits and signs", async () => {
  const records = [
    { name: "A", 1: "none", more: "+44 (20) 7946" },
    { name: "B", 1: 51.507350932187656, more: "@SUM(A1)" },
    { name: "Total", 1: 2, more: true },
  ];
  const input = records.map((record) => JSON.stringify(record)).join("\n");
  const { start, chat, lines } = await startRows(input, { "*": notes });
  await start();
  await chat.rests();
  expect(lines()).toEqual([
    "1,name,more,note,error",
    "none,A,+44 (20) 7946,on A,",
    "51.507350932187656,B,'@SUM(A1),on B,",
    "2,Total,true,on Total,",
  ]);
});

test("default limits leave room for a try of a sheet of 10,000 rows, and then for all of it", async () => {
  const { start, chat, card } = await startRows(sheetOf(10_000), { R0: notes });
  await start({ limit: 1 });
  await chat.rests();
  await start();
  expect(await card()).toMatchObject({ status: "running", calls: 10_000 });
});

test("what is wrong is refused by name before any child starts", async () => {
  const { invoke, put, chat, setMode } = await startRows(
    sheetOf(3),
    {},
    { limits: { maxChildren: 2 } },
  );
  put({
    "twice.csv": "name,id,name\nA,1,B\n",
    "bare.csv": "id,name\n",
    "gap.csv": "id,name\n1,A\n2,\n",
    "out/x": "",
  });
  const withField = (name: string) => ({ schema: { ...SCHEMA, properties: { [name]: {} } } });
  const refusals: [object, RegExp][] = [
    [{ task: "Task {{nme}}." }, /no column named "nme". The columns are "id", "name"/],
    [{ task: "Do it." }, /has no \{\{Column name\}\}/],
    [{ path: "gap.csv", task: "{{name}}" }, /empty for row 3/],
    [{ path: "twice.csv" }, /both named "name"/],
    [{ path: "bare.csv" }, /"bare.csv" has no rows/],
    [{ path: "none.csv" }, /"none.csv" does not exist/],
    [{ path: "out" }, /"out" is a folder/],
    [{ sheet: "Q4" }, /no sheet "Q4"/],
    [withField("Name"), /"Name" collides with the column "name"/],
    [withField("error"), /"error" collides/],
    [{ schema: { type: "object" } }, /must name the new columns/],
    [{ output: "out.txt" }, /"out.txt" must end in .csv or .xlsx/],
    [{ output: "./in.csv" }, /is the input/],
    [{ output: "../out.csv" }, /outside the workspace/],
    [{ output: "in.csv/out.csv" }, /needs a folder/],
    [{ tools: ["hammer"] }, /no tool named "hammer"/],
    [{ model: "nobody/none" }, /nobody/],
    [{}, /3 rows would take this chat past its limit of 2 children/],
  ];
  for (const [args, cause] of refusals) {
    expect(await invoke("map_rows", { ...RUN, ...args })).toMatchObject({
      isError: true,
      text: expect.stringMatching(cause),
    });
  }
  await setMode("read-only");
  expect((await invoke("map_rows", RUN)).text).toContain("read-only");
  expect(await chat.snapshot()).toMatchObject({ workflows: [] });
  expect(await chat.children()).toEqual([]);
});

test("it needs the agent's rights to read and write", async () => {
  const { chat, model } = await startRows(sheetOf(1), {
    chat: "Noted.",
    P: ({ called, last }) =>
      called.length === 0 ? call("map_rows", RUN) : done(String(last.content)),
  });
  await chat.start("P", { tools: ["map_rows", "read_file"] });
  await chat.rests();
  expect(model.requests("P")[1]!.toolAnswers[0]).toContain("needs the tool write_file");
});

test("a crash repeats no row, and a later edit of the input changes nothing", async () => {
  const skein = await startRows(
    sheetOf(30),
    { chat: maps(), R9: () => undefined, "*": notes },
    { limits: { maxRunning: 1 } },
  );
  const { chat, model, put, lines, notices } = skein;
  await chat.send("Go");
  await model.next("R9");
  expect((await chat.children()).length).toBeLessThanOrEqual(11);
  put({ "in.csv": "other\n1\n" });
  await skein.crash();
  await model.answer("R9", noted("on R9"));
  await chat.rests();
  expect(lines().slice(1)).toEqual(
    Array.from({ length: 30 }, (_, at) => `0${at},R${at},on R${at},`),
  );
  expect(model.requests().filter(({ agent }) => agent !== "chat")).toHaveLength(31);
  expect(model.requests("chat").length).toBeLessThanOrEqual(4);
  expect(await notices()).toHaveLength(1);
});

test("Stop all leaves an output with what was done, and the rest can be run later", async () => {
  const skein = await startRows(sheetOf(5), { R0: notes }, { limits: { maxRunning: 1 } });
  const { chat, model, start, lines, card, runs } = skein;
  const callId = await start();
  await model.next("R1");
  await eventually(card).toMatchObject({ completed: 1 });
  await eventually(chat.children).toHaveLength(3);
  await chat.stop("tree");
  await chat.rests();
  const stopped = expect.stringMatching(/,,Stopped by/);
  expect(lines().slice(1)).toEqual([
    "00,R0,on R0,",
    stopped,
    stopped,
    "03,R3,,Not run.",
    "04,R4,,Not run.",
  ]);
  expect(await card()).toMatchObject({ status: "cancelled", calls: 3, cancelled: 2 });

  await runs().confirm(OPERATOR, chat.id, callId);
  for (const name of ["R1", "R2", "R3", "R4"]) await model.answer(name, noted("late"));
  await chat.rests();
  expect(lines().filter((line) => line.endsWith(",late,"))).toHaveLength(4);
  expect(model.requests("chat")).toEqual([]);
});

test("a child cannot finish before its run has, and is reopened once for a retried row", async () => {
  const parent = ({ called, userTexts }: Request) => {
    if (called.length === 0) return call("map_rows", RUN);
    return done(
      userTexts
        .join()
        .match(/Rows: [^\n]*/g)
        ?.at(-1) ?? "Too early",
    );
  };
  const { chat, model, lines } = await startRows(sheetOf(1), { chat: "Noted.", P: parent });
  const child = await chat.start("P");
  await eventually(() => model.requests("P").length).toBe(2);
  await model.answer("R0", BROKEN);
  await chat.rests();
  expect(await child.state()).toMatchObject({
    result: { summary: "Rows: 0 of 1 completed, 1 failed." },
  });

  await (await child.child("Row 2")).resume();
  await model.answer("R0", noted("mended"));
  await chat.rests();
  expect(await child.state()).toMatchObject({
    activationNumber: 2,
    result: { summary: "Rows: 1 of 1 completed." },
  });
  expect(lines()[1]).toBe("00,R0,mended,");
});

test("a chat that has become read-only gets no file, until a person asks again", async () => {
  const { chat, model, start, setMode, folder, card, runs, lines } = await startRows(sheetOf(1));
  const callId = await start();
  await setMode("read-only");
  await model.answer("R0", noted("kept"));
  await chat.rests();
  expect(existsSync(join(folder, "out.csv"))).toBe(false);
  expect(await card()).toMatchObject({
    status: "failed",
    error: expect.stringContaining("read-only"),
  });
  await setMode("automatic");
  await runs().confirm(OPERATOR, chat.id, callId);
  await chat.rests();
  expect(lines()[1]).toBe("00,R0,kept,");
});

test("the notice counts the values of a field that has few", async () => {
  const skein = await startRows("name\nA\nB\nC\n", {
    chat: maps({ task: "Task {{name}}." }),
    A: noted("high"),
    B: noted("low"),
    C: noted("high"),
  });
  await skein.chat.send("Go");
  await skein.chat.rests();
  expect((await skein.notices())[0]).toContain('Values of "note": 2 "high", 1 "low"');
});
