import { describe, expect, test } from "vitest";
import { open } from "./support";

const CLEAN = "Name,Code,Day,Sum\nMüller,007,2024-03-13,1234.5\nAda,120,2024-02-01,-50\n";
const ROWS = [
  ["Müller", "007", "2024-03-13", 1234.5],
  ["Ada", "120", "2024-02-01", -50],
];

test.each([
  ["clean", CLEAN],
  ["from Windows", Buffer.from(CLEAN.replaceAll("\n", "\r\n"), "latin1")],
  ["as Unicode text", Buffer.from(`\uFEFF${CLEAN.replaceAll(",", "\t")}`, "utf16le")],
  ["with both line ends", CLEAN.replace("\n", "\r\n")],
  ["from an old Mac", CLEAN.replaceAll("\n", "\r")],
  [
    "in Germany",
    "Name;Code;Day;Sum\nMüller;007;13.03.2024;1.234,50 €\nAda;120;01.02.2024;-50,00 €",
  ],
  ["in America", 'Name,Code,Day,Sum\nMüller,007,3/13/24,"$1,234.50"\nAda,120,2/1/24,($50.00)\n'],
  ["with months named", "Name|Code|Day|Sum\nMüller|007|13-Mar-24|1 234.5\nAda|120|Feb 1, 2024|−50"],
  ["with its separator named", `sep=,\r\n${CLEAN}`],
  ["under a title", `Sales report\nExported:,2024-04-01\n\n${CLEAN}`],
  ["under a padded title", `Sales report,,,\n,,,\n${CLEAN}`],
  ["with empty rows", `\n${CLEAN.replaceAll("\n", "\n,,,\n\n")}`],
  ["with empty columns", CLEAN.replace(/^.+$/gm, ",$&,,")],
  ["with spaces", CLEAN.replaceAll(",", " , ")],
  ["over a total and a note", `${CLEAN}Total,,,1184.5\n\nSource: the ledger\n`],
  ["with a row of units", CLEAN.replace("\n", "\n,-,,€\n")],
  ["joined from two files", CLEAN.replace("\nAda", "\nName,Code,Day,Sum\nAda")],
  [
    "as JSON Lines",
    ROWS.map(([Name, Code, Day, Sum]) => JSON.stringify({ Name, Code, Day, Sum })).join("\n\n"),
  ],
])("a sheet saved %s gives the same table", async (_, content) => {
  const { columns, rows } = await open(content);
  expect(columns.map(({ name, type }) => `${name} ${type}`).join()).toBe(
    "Name text,Code text,Day date,Sum number",
  );
  expect(rows).toEqual(ROWS);
});

test("rows that are passed over are named", async () => {
  const { table } = await open(`${CLEAN}Total,,,1184.5\n\nSource: the ledger\n`);
  expect(table.notes).toEqual([
    "Left out as totals: row 4 (Total, 1184.5).",
    "Left out as notes under the table: row 6 (Source: the ledger).",
  ]);
});

test.each([
  ["first", "Total,11\nN,5\nS,6"],
  ["with more words", "N,5\nS,6\nTOTAL (all regions),11"],
  ["over an average", "N,5\nS,6\nTotal,11\nAverage,5.5"],
  ["with no label", "N,5\nS,6\n,11"],
  ["for each group", "a,2\nb,3\nNorth Total,5\nc,6\nSouth Total,6\nGrand Total,11"],
  ["that was rounded", "N,5\nS,6\nTotal,12"],
])("a total is not counted twice: %s", async (_, body) => {
  const { rows, table } = await open(`Region,Sales\n${body}\n`);
  expect(rows.reduce((sum, row) => sum + Number(row[1]), 0)).toBe(11);
  expect(table.notes).toEqual([expect.stringMatching(/^Left out as totals/)]);
});

test("a total is found by its sum, wherever its label stands", async () => {
  const csv = "Land;Town;Sum;Unit\nDE;Bonn;1.200,50;EUR\nDE;Ulm;0,25;EUR\nDE;Summe;1.200,75;EUR\n";
  expect((await open(csv)).rows).toHaveLength(2);
});

test.each([
  ["Item,Qty,Note\nSoap,5,x\nColgate Total,9,\nTea,6,y\n", "labelled like totals: row 3"],
  ["Word,Note,Count\nwar,,5\ntotal,,9\ntax,x,6\n", "labelled like totals: row 3"],
  ["Customer,Acme\n\nItem,Amount\na,1\nb,2\n", "perhaps another table's header: row 3"],
])("a doubtful row of %j is kept, and named", async (content, note) => {
  const { rows, table } = await open(content);
  expect([rows.length, table.notes]).toEqual([3, [expect.stringContaining(note)]]);
});

test.each([
  [
    "two dates for columns",
    "A,2024-01-01,2024-02-01\nx,5,6\n",
    ["A", "2024-01-01", "2024-02-01"],
    1,
  ],
  ["a first row with only an id", "Id,Sum\nA,\n1,2\n", ["Id", "Sum"], 2],
  ["a company named Total", "Firm,Sum\nTotal,5\nShell,7\n", ["Firm", "Sum"], 2],
  ["one column with commas", 'Review\n"Good, cheap"\nBad; dear\nFine\n', ["Review"], 3],
  ["years for columns", "Land,2023,2024\nPeru,5,6\n", ["Land", "2023", "2024"], 1],
  ["an unnamed first column", ",Sum\na,5\nb,6\n", ["Column A", "Sum"], 2],
  ["an unnamed last column", "A,B,\nx,5,y\nz,6,w\n", ["A", "B", "Column C"], 2],
  ["a last column that is mostly empty", "A,B,C\nx,y,\nz,w,\nu,v,t\n", ["A", "B", "C"], 3],
  ["short rows", "A,B,C,D\nx\ny\nz\nu\nv\n", ["A", "B", "C", "D"], 5],
  ["no data", "A,B\n", ["A", "B"], 0],
])("a table with %s is read whole", async (_, content, names, count) => {
  const { columns, rows } = await open(content);
  expect([columns.map(({ name }) => name), rows.length]).toEqual([names, count]);
});

test.each([
  ["Name,Sum,name\na,1,b\n", 'Columns A and C are both named "name".'],
  ["Ada,5\nBob,6\n", "It has no header: row 1 (Ada, 5) holds values"],
  [
    "Sales,2nd half\nName,City,Team\nAda,Rome,Red\n",
    "Its header may be row 1 (Sales, 2nd half) or",
  ],
  ["Name,Sum\nAda,5\nLovelace, Ada,6\nBob,7\n", "Row 3 has 3 cells, but the header has 2."],
  ['Name,Sum\nAda,5\n"Bob,6\nCy,7\n', "Row 3 has a quotation mark that is not closed."],
  ['{"a":1}\n{"a":\n', "Row 2 is not a whole JSON object."],
  ["\n\n", "It has no rows."],
])("%j is refused by its cause", async (content, cause) => {
  await expect(open(content)).rejects.toThrow(cause);
});

test("the header's row can be given, or said to be absent", async () => {
  expect((await open("Ada,5\nBob,6\n", undefined, 0)).rows).toHaveLength(2);
  const { columns } = await open("a,a\n1,2\n", undefined, 1);
  expect(columns.map(({ name }) => name)).toEqual(["a", "a (B)"]);
});

describe("a column", () => {
  const column = async (...cells: string[]) => {
    const { columns, rows } = await open(`Id;Value\n${cells.map((c) => `x;${c}\n`).join("")}`);
    return columns[1]!.doubt ?? rows.map((row) => row[1]);
  };

  test.each([
    [["1.234", "2.500"], 'the mark in "1.234" may separate thousands or decimals'],
    [["1.5", "2,5"], '"1.5" and "2,5" have different decimal marks'],
    [["$5", "€6"], "it has amounts in both $ and €"],
    [["5", "6", "soon"], '"soon" is not a number, in row 4'],
    [["01/02/2024", "03/04/2024"], '"01/02/2024" may have the day or the month first'],
    [["13/02/2024", "02/13/2024"], '"13/02/2024" has the day first, and "02/13/2024" the month'],
    [["2024-02-28", "2024-02-29", "2024-02-30"], '"2024-02-30" is not a date, in row 4'],
  ])("of %j stays text, and says why", async (cells, doubt) => {
    expect(await column(...cells)).toBe(doubt);
  });

  test.each([
    [
      ["950", "1,200"],
      [950, 1200],
    ],
    [
      ["12.5%", "N/A", "7%"],
      [0.125, null, 0.07],
    ],
    [
      ["1,23,456.5", "1e3"],
      [123456.5, 1000],
    ],
    [
      ["12345678901234567890", "5"],
      ["12345678901234567890", "5"],
    ],
    [["+4930123456"], ["+4930123456"]],
    [["1.2.10"], ["1.2.10"]],
    [
      ["TRUE", "false"],
      [true, false],
    ],
    [
      ["2024-03-01T09:30:00+01:00", "2024-03-02"],
      ["2024-03-01 08:30:00", "2024-03-02 00:00:00"],
    ],
  ])("of %j is read as %j", async (cells, values) => {
    expect(await column(...cells)).toEqual(values);
  });

  test("is read as the file's other columns are", async () => {
    const { rows } = await open("A;B;C;D\n1.234;2,5;01/02/2024;13/02/2024\n");
    expect(rows).toEqual([[1234, 2.5, "2024-02-01", "2024-02-13"]]);
    expect((await open("A,B\nx,1.234\n")).rows).toEqual([["x", 1.234]]);
  });
});
