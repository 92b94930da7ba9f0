import { expect, test } from "vitest";
import { OPERATOR } from "@/lib/domain/principal";
import { BROKEN, eventually, inTurn } from "../engine/harness";
import { maps, noted, notes, sheetOf, startRows } from "./support";

test("retrying failed and chosen rows rewrites the file, with one notice for each Retry", async () => {
  const { chat, lines, notices, runs, card, engine, model } = await startRows(sheetOf(3), {
    chat: maps(),
    R0: inTurn(BROKEN, noted("mended")),
    R1: inTurn(noted("first"), noted("second"), BROKEN),
    R2: inTurn(BROKEN, noted("mended")),
  });
  await chat.send("Go");
  await chat.rests();
  const calls = model.requests("chat").length;
  await engine().outcomes.applyBulkAction(OPERATOR, chat.id, "retry-failed");
  await chat.rests();
  expect(lines().slice(1)).toEqual(["00,R0,mended,", "01,R1,first,", "02,R2,mended,"]);
  expect(await notices()).toEqual([
    expect.stringContaining("1 of 3 completed, 2 failed"),
    expect.stringMatching(/supersedes[^]*3 of 3 completed/),
  ]);
  expect(model.requests("chat")).toHaveLength(calls + 1);

  const { callId } = await card();
  expect(await runs().retry(OPERATOR, chat.id, callId, [3, 99])).toEqual({
    retried: [3],
    left: [99],
  });
  await chat.rests();
  expect(lines()[2]).toBe("01,R1,second,");

  await runs().retry(OPERATOR, chat.id, callId, [3]);
  await chat.rests();
  expect(lines()[2]).toBe("01,R1,second,");
  expect((await notices()).at(-1)).toContain("The retry of 1 row gave no result");
  expect(await card()).toMatchObject({ status: "completed", completed: 3, failed: 0 });
});

test("a row that is retried during the run needs no second notice", async () => {
  const { chat, model, start, runs, card, notices, lines } = await startRows(sheetOf(2), {
    R0: inTurn(BROKEN, noted("mended")),
  });
  const callId = await start();
  await eventually(card).toMatchObject({ failed: 1 });
  await runs().retry(OPERATOR, chat.id, callId);
  await model.answer("R1", noted("slow"));
  await chat.rests();
  expect(lines().slice(1)).toEqual(["00,R0,mended,", "01,R1,slow,"]);
  expect(await notices()).toHaveLength(1);
});

test("an output that someone has changed is left alone", async () => {
  const { chat, start, runs, put, onDisk, lines, notices, card } = await startRows(sheetOf(2), {
    R0: inTurn(BROKEN, noted("mended")),
    "*": notes,
  });
  const callId = await start();
  await chat.rests();
  put({ "out.csv": "edited by hand" });
  await runs().retry(OPERATOR, chat.id, callId);
  await chat.rests();
  expect(onDisk("out.csv")).toBe("edited by hand");
  expect(lines("out-2.csv")[1]).toBe("00,R0,mended,");
  expect((await notices()).at(-1)).toContain('Output: "out-2.csv"\nSomeone has changed "out.csv"');
  expect((await card()).rows).toMatchObject({ output: "out-2.csv", keptOutput: "out.csv" });
});

test("one run's output can be the next one's input", async () => {
  const { chat, start, lines } = await startRows("name,error\nA,old\n", { "*": notes });
  await start();
  await chat.rests();
  expect(lines()).toEqual(["name,error,note,error_2", "A,old,on A,"]);
});
