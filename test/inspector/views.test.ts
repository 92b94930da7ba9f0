import Papa from "papaparse";
import { expect, test } from "vitest";
import { visibleCards } from "@/lib/client/chat/child-group";
import { amountIn } from "@/lib/client/inspector/amounts";
import { groupFailuresByCause } from "@/lib/client/inspector/failure-causes";
import { queryAfterNavigation } from "@/lib/client/inspector/location";
import { resultsAsCsv, resultsFile } from "@/lib/client/inspector/result-files";
import { summarizeResult } from "@/lib/client/inspector/result-summary";
import { columnsOf, resultRows, type ResultView } from "@/lib/client/inspector/result-table";
import { treeRows } from "@/lib/client/inspector/tree-rows";
import type { Status } from "@/lib/domain/session";
import { readWorkbook } from "@/lib/tables/read";
import { valueOf } from "@/lib/tables/workbook";
import type { JsonObject } from "@/lib/util/json";
import { card } from "../client/samples";

function tableOf(byLabel: Record<string, JsonObject | null>, view: Partial<ResultView> = {}) {
  const cards = Object.keys(byLabel).map((label) =>
    card(label, { label, status: byLabel[label] ? "running" : "failed" }),
  );
  const results = Object.entries(byLabel).flatMap(([childId, result]) =>
    result ? { childId, activationNumber: 1, fields: Object.keys(result), result } : [],
  );
  const columns = columnsOf(results);
  const plain = { status: null, query: "", within: null, sort: null };
  return { columns, rows: resultRows(cards, results, columns, { ...plain, ...view }) };
}

test("no cell of the CSV can run as a formula, in a header or a label either, and other text survives", () => {
  const attacks = ["=1+1", "+1", "-1+1", "@SUM(A1)", "\t=1", "\r=1", "  =1", "＝1", "=1\n+2"];
  const { rows, columns } = tableOf({
    "=label": Object.fromEntries(attacks.map((attack) => [attack, attack])),
    plain: {
      text: 'é, "漢"\nnext',
      debt: -5,
      split: "a;=1\n=2\r@SUM(A1)\n- milk\n- tea(s)",
      list: ["=1", 2],
      long: "x".repeat(40_000),
    },
  });
  const csv = resultsAsCsv(rows, columns);
  const [header, hostile, plain] = Papa.parse<string[]>(csv).data;
  const defused = attacks.map((attack) =>
    expect.stringMatching(`^'${attack[0] === "+" ? "\\+" : attack[0]}`),
  );

  expect(csv).toMatch(/^\uFEFFChild,Status,.*,long\r\n/s);
  expect(header!.slice(2, -5)).toEqual(defused);
  expect(hostile!.slice(0, -5)).toEqual(["'=label", "running", ...defused]);
  expect(plain!.slice(-5)).toEqual([
    'é, "漢"\nnext',
    "-5",
    "a;'=1\n'=2\r'@SUM(A1)\n- milk\n'- tea(s)",
    "'=1, 2",
    `${"x".repeat(32_000)}… [Cut here, since a spreadsheet's cell holds no more.]`,
  ]);
});

test("the workbook of results has real numbers and dates, and text stays text", async () => {
  const { rows, columns } = tableOf({ a: { sum: -1.5, day: "2025-03-01", id: "007", note: "=1" } });
  const file = await resultsFile(rows, columns, "Results", "xlsx");
  const { sheets } = await readWorkbook(new Uint8Array(await file.arrayBuffer()));
  expect(sheets[0].rows.map((row) => row.map(valueOf))).toEqual([
    ["Child", "Status", "sum", "day", "id", "note"],
    ["a", "running", -1.5, 45_717, "007", "=1"],
  ]);
});

test("results sort by value with empty cells last, and filter by words or by a comparison", () => {
  const data = { a: { n: 10, constructor: "Café" }, none: null, b: { n: -2.5 }, c: { n: 9 } };
  const shown = (view: Partial<ResultView>) => tableOf(data, view).rows.map((row) => row.card.id);
  expect(shown({ sort: ".n" })).toEqual(["b", "c", "a", "none"]);
  expect(shown({ sort: "-.n" })).toEqual(["a", "c", "b", "none"]);
  expect(shown({ query: "cafe" })).toEqual(["a"]);
  expect(shown({ within: ".n", query: ">= 9" })).toEqual(["a", "c"]);
  expect(shown({ within: ".n", query: "<9" })).toEqual(["b"]);
  expect(shown({ within: ".constructor", query: "function" })).toEqual([]);
});

test("prices sort and compare as numbers, in one column or in any, and a status is found", () => {
  const prices = { a: "$950", b: "$1,200 at 12:30", c: "$9.5", d: "on request", e: "$9.25" };
  const data = {
    ...Object.fromEntries(Object.entries(prices).map(([label, price]) => [label, { price }])),
    none: null,
  };
  const shown = (view: Partial<ResultView>) => tableOf(data, view).rows.map((row) => row.card.id);
  expect(shown({ sort: ".price" })).toEqual(["e", "c", "a", "b", "d", "none"]);
  expect(shown({ within: ".price", query: "> 1,000" })).toEqual(["b"]);
  expect(shown({ query: "> 1,000" })).toEqual(["b"]);
  expect(shown({ query: "<= $9.50" })).toEqual(["c", "e"]);
  expect(shown({ query: "failed" })).toEqual(["none"]);
  expect(shown({ query: "running request" })).toEqual(["d"]);
});

test.each([
  ["-$1,200.50", -1200.5],
  ["US$ 1,234,567", 1_234_567],
  ["EUR 12", 12],
  ["1.200,50 €", 1200.5],
  ["9,5", 9.5],
  ["−10%", -10],
  ["$1.2M", 1_200_000],
  ["5 m", 5],
  ["$9/month", 9],
  ["2024-03-01", undefined],
  ["12:30", undefined],
  ["1.2.3", undefined],
  ["about 5", undefined],
])("the amount in %j is %s", (text, amount) => {
  expect(amountIn(text)).toBe(amount);
});

test("the tree and the CSV leave a result's values as they are", () => {
  const result = { price: "$1,200 at 12:30", notes: ['a "b" [c]', "cheap; -10%"], cut: "-10%" };
  const text = JSON.stringify(result);
  const summaryOf = (json: string) =>
    summarizeResult(
      card("a", { preview: { format: "json", text: json, shortened: json !== text } }),
    );
  expect(summaryOf(text)).toBe('price: $1,200 at 12:30, notes: a "b" [c], cheap; -10%, cut: -10%');
  expect(summaryOf(text.slice(0, 16))).toBe("price: $1,200…");

  const { rows, columns } = tableOf({ a: { ...result, hostile: "a;-1+cmd|x;@SUM(A1)" } });
  expect(Papa.parse<string[]>(resultsAsCsv(rows, columns)).data[1]!.slice(2)).toEqual([
    "$1,200 at 12:30",
    'a "b" [c], cheap; -10%',
    "-10%",
    "a;'-1+cmd|x;'@SUM(A1)",
  ]);
});

test("failures that differ only in particulars share a cause, and the commonest comes first", () => {
  const errors = [
    "The model endpoint at a.test failed (HTTP 500). It said: request req_1a",
    "Its result broke the schema 5 times. price: not a number",
    "The model endpoint at a.test failed (HTTP 503). It said: request req_2b",
    "The model endpoint at a.test failed (HTTP 503). It said: request req_77c",
    "Its result broke the schema 5 times. name: missing",
    "Its result broke the schema 5 times. name: too long",
  ];
  const cards = errors.map((error, at) =>
    card(`${at}`, { status: "failed", stopReason: "error", error }),
  );
  expect(
    groupFailuresByCause(cards).map((cause) => cause.cards.map(({ id }) => id).join()),
  ).toEqual(["1,4,5", "2,3", "0"]);
});

test.each([
  ["Error code 1301", "Error code 1214"],
  ['{"code":"4001"}', '{"code":"4002"}'],
  ["E1001: refused", "E1002: refused"],
  ["Refused [1301]", "Refused [1214]"],
])("%s and %s are different causes", (...errors) => {
  const cards = errors.map((error) =>
    card(error, { status: "failed", stopReason: "error", error }),
  );
  expect(groupFailuresByCause(cards)).toHaveLength(2);
});

test("a filtered tree keeps the ancestors that lead to a match", () => {
  const cards = [
    card("a"),
    card("b"),
    card("a1", { parentId: "a", status: "failed" }),
    card("a2", { parentId: "a" }),
  ];
  const filter = { status: "failed", cause: null, query: "" };
  const rows = treeRows(cards, {
    rootId: "chat",
    filter,
    order: "created",
    collapsed: new Set(),
    now: 0,
  });
  expect(rows).toMatchObject([
    { card: { id: "a" }, level: 1, isExpanded: true, isMatch: false },
    { card: { id: "a1" }, level: 2, siblings: 1, isMatch: true },
  ]);
});

test("a collapsed row stands for all that are beneath it", () => {
  const cards = [card("a"), card("a1", { parentId: "a" }), card("a2", { parentId: "a1" })];
  const filter = { status: null, cause: null, query: "" };
  const hiddenBy = (id: string) =>
    treeRows(cards, {
      rootId: "chat",
      filter,
      order: "created",
      collapsed: new Set([id]),
      now: 0,
    }).map(({ hiddenIds }) => hiddenIds);
  expect(hiddenBy("a")).toEqual([["a1", "a2"]]);
  expect(hiddenBy("a1")).toEqual([undefined, ["a2"]]);
});

test("a folded group shows questions, failures and a few at work, however many there are of each", () => {
  const statuses: Status[] = ["completed", "running", "failed", "waiting"];
  const cards = Array.from({ length: 100 }, (_, at) =>
    card(`${at}`, { status: statuses[at % 4]! }),
  );
  const shown = visibleCards(cards, new Map([["1", 1]]), true).map(({ id }) => Number(id));
  expect(shown).toEqual([1, 3, 7, 11, 2, 6, 10, 14, 5, 9, 13]);
});

test("a tab's parameters go with it, and the child and the chat's landing stay", () => {
  const query = "?message=3&inspect=tree&child=a&q=x";
  expect(queryAfterNavigation(query, { inspect: "results" })).toBe(
    "?message=3&inspect=results&child=a",
  );
  expect(queryAfterNavigation(query, { inspect: null })).toBe("?message=3");
});
