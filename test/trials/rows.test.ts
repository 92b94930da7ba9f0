import { expect, test } from "vitest";
import { call, done, inTurn, PATIENCE, problem } from "../engine/harness";
import { maps, noted, notes, RUN, sheetOf, startRows } from "../rows/support";
import { trialsIn } from "./support";

test("a template is filled in for each chosen row, and adopting rewrites the sheet once", async () => {
  const skein = await startRows(sheetOf(3), { chat: maps(), "*": notes });
  const { chat, lines, notices, put, card } = skein;
  const { start, adopt, compare } = trialsIn(skein);
  await chat.send("Go.");
  await expect.poll(notices, PATIENCE).toHaveLength(1);
  await chat.rests();
  const [before, counts] = [lines(), await card()];
  const [first, , last] = await chat.children();
  expect(await compare(first!)).toMatchObject({ template: RUN.task });
  const children = [{ id: first!.id }, { id: last!.id }];
  await expect(start({ children, template: "{{nome}}" })).rejects.toMatchObject(
    problem(400, /no column named "nome"/),
  );

  put({ "in.csv": "id,name\n1,Edited\n" });
  const template = "Task {{name}}again. Its id is {{id}}.";
  const trials = await start({ children, template });
  await chat.rests();
  expect(await compare(last!)).toMatchObject({
    template,
    trials: [{ task: "Task R2again. Its id is 02.", result: { note: "on R2again" } }],
  });
  expect([lines(), await card()]).toEqual([before, counts]);

  await adopt(...trials);
  await chat.rests();
  expect(lines()).toEqual(before.map((line) => line.replace(/on R[02]/, "$&again")));
  expect(await notices()).toHaveLength(2);
});

test("a trial's query, workflow and run over rows all use its copy", async () => {
  const T = inTurn(
    call("write_file", { path: "own.csv", content: "name\nOwn\n" }),
    call("query", {
      sql: "select name from 'own.csv' union all select name from 'in.csv'",
      output: "both.csv",
    }),
    call("workflow", { script: 'await writeFile("copy.csv", await readFile("both.csv"));' }),
    call("map_rows", { ...RUN, path: "copy.csv" }),
    done("New."),
  );
  const skein = await startRows(sheetOf(1), { A: done("Old."), T, "*": noted("seen") });
  const { tryAgain, changes } = trialsIn(skein);
  const child = await skein.chat.start("A", { delivery: "caller" });
  const trial = await tryAgain(child, "T");
  await trial.reaches({ status: "completed" });
  const files = await changes(trial);
  expect(files.map(({ path }) => path)).toEqual(["both.csv", "copy.csv", "out.csv", "own.csv"]);
  expect(files[2]!.diff!.hunks[0]!.lines.join()).toMatch(/Own,seen.*R0,seen/);
  for (const { path } of files) expect(() => skein.onDisk(path)).toThrow(/ENOENT/);
});
