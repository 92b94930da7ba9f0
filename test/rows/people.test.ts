import { expect, test } from "vitest";
import { OPERATOR } from "@/lib/domain/principal";
import { newShare } from "@/lib/domain/shares";
import { BROKEN, eventually } from "../engine/harness";
import { notes, RUN, sheetOf, startRows } from "./support";

const PAGE = { offset: 0, limit: 100 };

test("a person tries five rows and confirms the rest, with no call by the chat's agent", async () => {
  const { chat, model, start, runs, lines, card } = await startRows(
    sheetOf(40),
    { chat: "Noted.", "*": notes },
    { limits: { budgetCalls: 8 } },
  );
  const { sheets } = await runs().sheets(OPERATOR, chat.id, "in.csv");
  expect(sheets).toMatchObject([{ columns: ["id", "name"], total: 40, refusal: null }]);
  expect(sheets[0]!.firstRows[4]).toEqual({ number: 6, cells: ["04", "R4"] });

  const callId = await start({ limit: 5 });
  await chat.rests();
  expect(lines().slice(5, 7)).toEqual(["04,R4,on R4,", "05,R5,,Not run."]);
  const { inputTokens, outputTokens } = (await chat.state()).treeUsage;
  expect((await runs().details(OPERATOR, chat.id, callId)).estimate).toMatchObject({
    measuredRows: 5,
    rows: 35,
    calls: 35,
    tokens: 7 * (inputTokens + outputTokens),
    exceedsBudget: true,
    exceedsCap: false,
  });

  await runs().confirm(OPERATOR, chat.id, callId);
  await runs().confirm(OPERATOR, chat.id, callId);
  await chat.rests();
  expect(await card()).toMatchObject({ status: "completed", completed: 40 });
  expect(lines()[40]).toBe("039,R39,on R39,");
  expect(model.requests()).toHaveLength(40);

  await chat.send("How did it go?");
  await chat.rests();
  expect(model.requests("chat")).toHaveLength(1);
  expect(model.requests("chat")[0]!.userTexts.join()).toContain("40 of 40 completed");
});

test("a run that is heading past its budget says so after its first rows", async () => {
  const { chat, model, start, runs, card } = await startRows(
    sheetOf(30),
    { R5: () => undefined, "*": notes },
    { limits: { budgetCalls: 20, maxRunning: 1 } },
  );
  const callId = await start();
  const sixth = await model.next("R5");
  await eventually(card).toMatchObject({ rows: { overBudget: { measure: "calls" } } });
  expect([14, 15]).toContain((await card()).rows!.overBudget!.rowsCovered);

  sixth.reply(notes(sixth));
  await chat.reaches({ busy: false, pause: { reason: "budget" } });
  await runs().confirm(OPERATOR, chat.id, callId);
  await eventually(card).toMatchObject({ status: "completed", completed: 30 });
  expect((await card()).rows!.overBudget).toBeUndefined();
});

test("confirming does not lift the daily cap", async () => {
  const { chat, start, runs, engine, card } = await startRows(
    sheetOf(30),
    { "*": notes },
    { limits: { maxRunning: 1 } },
  );
  const callId = await start({ limit: 5 });
  await chat.rests();
  const { spent } = engine().caps.ofPerson(OPERATOR.id);
  await engine().caps.set(OPERATOR, OPERATOR.id, {
    auditTarget: "cap",
    limit: { tokens: spent.tokens * 2 },
  });
  expect((await runs().confirm(OPERATOR, chat.id, callId)).estimate).toMatchObject({
    exceedsCap: true,
  });
  await chat.reaches({ busy: false, pause: { reason: "cap" } });
  expect((await card()).completed).toBeLessThan(12);
});

test("a repeated request starts one run, and two runs cannot share an output", async () => {
  const { chat, runs, start } = await startRows(sheetOf(1));
  const send = () => runs().start(OPERATOR, chat.id, RUN, "same");
  const [first, second] = await Promise.all([send(), send()]);
  expect(second).toEqual(first);
  await expect(start()).rejects.toThrow(/will write "out.csv"/);
  expect((await chat.snapshot()).workflows).toHaveLength(1);
  expect(await chat.messages()).toHaveLength(1);
});

test("a search finds rows by their input and output, but not by what a link withholds", async () => {
  const { chat, start, runs, engine } = await startRows(sheetOf(12), { "*": notes });
  const callId = await start({ limit: 11, tools: [] });
  await chat.rests();
  const search = async (reader, q, offset = 0) => {
    const { rows, total } = await runs().rows(reader, chat.id, callId, { ...PAGE, offset, q });
    return [total, ...rows.map(({ cells }) => cells[1])];
  };
  expect(await search(OPERATOR, "r1", 1)).toEqual([3, "R10", "R11"]);
  expect(await search(OPERATOR, "ON 010")).toEqual([1, "R10"]);
  const share = await engine().shares.create(
    OPERATOR,
    chat.id,
    newShare.parse({ detail: "conversation" }),
  );
  expect(await search({ ...share, kind: "link", files: [] }, "010")).toEqual([0]);
  expect((await runs().details(OPERATOR, chat.id, callId)).tools).toEqual([]);
});

test("pages show input beside output, and a link shows the input only at full detail", async () => {
  const { chat, start, runs, engine } = await startRows(sheetOf(4), { R1: BROKEN, "*": notes });
  expect(await runs().existWithin(OPERATOR, chat.id)).toBe(false);
  const callId = await start({ limit: 3 });
  await chat.rests();
  expect(await runs().existWithin(OPERATOR, chat.id)).toBe(true);
  const childId = (await chat.child("Row 4")).id;
  expect(await runs().rows(OPERATOR, chat.id, callId, { offset: 2, limit: 5 })).toEqual({
    total: 4,
    rows: [
      {
        number: 4,
        cells: ["02", "R2"],
        childId,
        status: "completed",
        values: ["on R2"],
        error: null,
      },
      { number: 5, cells: ["03", "R3"], childId: null, status: null, values: null, error: null },
    ],
  });
  expect(await runs().rows(OPERATOR, chat.id, callId, { ...PAGE, status: "failed" })).toMatchObject(
    {
      total: 1,
      rows: [{ number: 3, error: expect.stringContaining("broken") }],
    },
  );

  async function shownBy(terms: object) {
    const share = await engine().shares.create(OPERATOR, chat.id, newShare.parse(terms));
    const link = { ...share, kind: "link", files: [] } as const;
    const messages = await engine().sessions.messages(link, chat.id, { view: "all", limit: 100 });
    const parts = [runs().details(link, chat.id, callId), runs().rows(link, chat.id, callId, PAGE)];
    return JSON.stringify([messages, ...(await Promise.all(parts))]);
  }
  const brief = await shownBy({ detail: "conversation" });
  expect(brief).toContain("on R2");
  expect(brief).not.toMatch(/"02"|in\.csv|Task \{\{|broken/);
  const full = await shownBy({ detail: "full", live: false });
  expect(full).toContain('["02","R2"]');
  expect(full).not.toContain("broken");
});
