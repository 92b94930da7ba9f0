import iconv from "iconv-lite";
import { describe, expect, test } from "vitest";
import { xlsxOf } from "@/e2e/support/documents";
import { openQueries } from "./support";

const lines = (count: number, line: (at: number) => string, ending = "\n") =>
  Array.from({ length: count }, (_, at) => line(at) + ending).join("");

/** Far more rows than the types of a large file are judged from, and one more among the last. */
const withDeepRow = (row: string, usual = (at: number) => `${at},2024-01-02,0.10`) =>
  `id,day,amount\n${lines(3_000, usual)}${row}\n${lines(50, usual)}`;

describe.each([
  ["parsed whole", {}],
  ["left to DuckDB", { smallCsvBytes: 0, irregularCsvBytes: 0 }],
])("a CSV file that is %s", (_, limits) => {
  const { put, query } = openQueries(limits);
  const ask = (content: string | Uint8Array, sql: string) => {
    put({ "a.csv": content });
    return query(sql);
  };
  const SUMMARY = "SELECT count(*), min(day), sum(amount), min(town), min(zip) FROM 'a.csv'";

  test.each([
    ["clean", `day,amount,town,zip\n${lines(40, () => "2024-01-31,1234.50,Köln,01067")}`],
    [
      "from a German Excel",
      iconv.encode(
        `sep=;\r\nUmsätze für März\r\n\r\nday;amount;town;zip\r\n${lines(40, () => "31.01.2024;1.234,50;Köln ;01067", "\r\n")};;;\r\nSumme;49.380,00;;\r\n`,
        "windows-1252",
      ),
    ],
    [
      "in UTF-16, with tabs and currency signs",
      iconv.encode(
        `day\tamount\ttown\tzip\n\n${lines(40, () => '1/31/2024\t"$1,234.50"\tKöln\t01067\n\t\t\t')}`,
        "utf16",
      ),
    ],
  ])("gives the same figures when it is %s", async (_name, content) => {
    expect(await ask(content, SUMMARY)).toMatch(/\n40 \| 2024-01-31 \| 49380.00 \| Köln \| 01067$/);
  });

  test("says that it left a totals row out", async () => {
    const csv = `town,amount\n${lines(40, () => "Bonn,0.10")}Total,4.00\n`;
    for (const table of ["'a.csv'", "read_csv_auto('a.csv', header = true)"]) {
      expect(await ask(csv, `SELECT sum(amount) FROM ${table}`)).toMatch(
        /Left out .*totals.*Total, 4.00.*\n.*\n4.00$/,
      );
    }
  });

  test("names an ambiguous date or number, and takes the answer", async () => {
    const csv = `day;amount\n${lines(40, () => "01/02/2024;1.234")}`;
    const answer = await ask(csv, "SELECT sum(amount) FROM 'a.csv'");
    expect(answer).toMatch(/^Error: /);
    expect(answer).toContain('"01/02/2024" may have the day or the month first');
    expect(answer).toContain('"1.234" may separate thousands or decimals');
    const sql = "SELECT min(day), sum(amount) FROM read_table('a.csv', dates='mdy', decimal=',')";
    expect(await query(sql)).toMatch(/^1 row.\n.*\n2024-01-02 \| 49360$/);
  });

  test.each([
    ["more decimals", "1,2024-01-02,0.005", "sum(amount)", "305.005"],
    ["a thousands separator", '1,2024-01-02,"1,000.25"', "sum(amount)", "1305.25"],
    ["no value", "1,2024-01-02,N/A", "count(*) - count(amount)", "1"],
    ["a leading zero", "007,2024-01-02,0.10", "count(*) FILTER (id::TEXT = '007')", "1"],
    ["a long id", "98765432109876543210,2024-01-02,1", "max(length(id::TEXT))", "20"],
    ["a time", "1,2024-01-02 09:30,0.10", "max(day)", "2024-01-02 09:30:00"],
    ["only separators", ",,", "count(*)", "3050"],
  ])("reads a late row with %s", async (_name, row, select, value) => {
    const answer = await ask(withDeepRow(row), `SELECT ${select} FROM 'a.csv'`);
    expect(answer.split("\n").at(-1)).toBe(value);
  });

  test("lets a late row settle the order of dates, or the encoding", async () => {
    const american = withDeepRow("1,01/13/2024,1", (at) => `${at},01/02/2024,1`);
    expect(await ask(american, "SELECT min(day) FROM 'a.csv'")).toMatch(/\n2024-01-02$/);
    const latin = `town,n\n${lines(12_000, () => "Bonn,1")}Zürich Süd,2\n${lines(50, () => "Bonn,1")}`;
    expect(await ask(Buffer.from(latin, "latin1"), "SELECT max(town) FROM 'a.csv'")).toMatch(
      /not UTF-8[^]*\nZürich Süd$/,
    );
  });

  test.each([
    ["a word for a number", "1,2024-01-02,twelve", /^Error: [^]*"twelve" is not a number/],
    ["a day that never was", "1,2024-02-30,1", /"2024-02-30" is not a date/],
    ["too many cells", "1,2024-01-02,1,50", /^Error: a.csv: [^]*(Row|Line:) 3002/],
    ["a word for no value", "1,2024-01-02,n/a", /"amount", a cell with "n\/a" is NULL/],
    ["a subtotal", "Subtotal,,300.00", /totals.*Subtotal/],
    ["an open quotation mark", '1,"2024-01-02,1', /^Error: a.csv: [^]*(Row|Line:) 3002/],
  ])("names a late row with %s", async (_name, row, named) => {
    const sql = "SELECT sum(amount), max(day) FROM 'a.csv'";
    expect(await ask(withDeepRow(row), sql)).toMatch(named);
  });

  test.each([
    ["a short row", "1,2024-01-02", /fewer cells than columns in row 3002[^]*\n3051 \| 305.00$/],
    ["another line ending", '1,2024-01-02,"1"\r', /\n3051 \| 306.00$/],
    ["a line of spaces", "  ", /\n3050 \| 305.00$/],
    ["a separator too many", "1,2024-01-02,1,", /\n3051 \| 306.00$/],
  ])("reads past %s", async (_name, row, answer) => {
    expect(await ask(withDeepRow(row), "SELECT count(*), sum(amount) FROM 'a.csv'")).toMatch(
      answer,
    );
  });

  test("keeps totals when it is told to", async () => {
    const csv = `firm,kind,n\n${lines(3, () => `${lines(600, () => "BP,a,1")}Total,,9`)}`;
    expect(await ask(csv, "SELECT sum(n) FROM 'a.csv'")).toContain("all_rows=true");
    expect(await query("SELECT sum(n) FROM read_table('a.csv', all_rows=true)")).toMatch(/\n1827$/);
  });

  test("takes words that mean no value, and the header's row", async () => {
    const sql = "SELECT sum(amount) FROM read_table('a.csv', missing = ['TBD', '?'])";
    expect(await ask(withDeepRow("1,2024-01-02,TBD"), sql)).toMatch(/\n305.00$/);
    const bare = lines(40, (at) => `${at},2`);
    expect(await ask(bare, "FROM 'a.csv'")).toMatch(/no header[^]*header = 1/);
    expect(await query(`SELECT sum("Column B") FROM read_table('a.csv', header = 0)`)).toMatch(
      /\n80$/,
    );
  });
});

describe("other files", () => {
  const { put, query } = openQueries({ smallCsvBytes: 1_000 });

  test("a large CSV file with subtotals or short rows is parsed whole", async () => {
    const group = `${lines(100, () => "Bonn,a,1")}Total,,100\n`;
    put({ "groups.csv": `town,kind,n\n${group}${group}`, "short.csv": withDeepRow("1") });
    expect(await query("SELECT sum(n) FROM 'groups.csv'")).toMatch(/totals[^]*\n200$/);
    expect(await query("SELECT count(*), sum(amount) FROM 'short.csv'")).toMatch(
      /fewer cells than columns in row 3002[^]*\n3051 \| 305.00$/,
    );
  });

  test("a workbook gives its first sheet or a named one, and a new version is read again", async () => {
    const book = (cost: number) =>
      xlsxOf({ Sales: [["n"], [0.1], [0.2]], "Q1 costs": [["n"], [cost]] });
    put({ "book.xlsx": await book(7) });
    expect(await query("SELECT sum(n) = 0.3 FROM 'book.xlsx'")).toMatch(/"Q1 costs"[^]*\ntrue$/);
    expect(await query("SELECT book.n FROM 'book.xlsx#Q1 costs'")).toBe("1 row.\nn\n7");
    put({ "book.xlsx": await book(8) });
    expect(await query("FROM 'book.xlsx#Q1 costs'")).toBe("1 row.\nn\n8");
    expect(await query("FROM read_xlsx('book.xlsx', sheet = 'Q1 costs')")).toBe("1 row.\nn\n8");
    expect(await query("FROM read_xlsx('book.xlsx', 'Q1 costs')")).toBe("1 row.\nn\n8");
    expect(await query("FROM 'book.xlsx#Q2'")).toContain('no sheet "Q2", only "Sales", "Q1 costs"');
  });

  test("JSON keeps what is nested, a key that comes late, and exact sums", async () => {
    const early = lines(30_000, () => '{"n":0.1,"day":"01-02-2024"}');
    put({ "a.jsonl": `\uFEFF${early}{"n":0.1,"late":{"x":[5]}}\n` });
    expect(await query("SELECT sum(n), max(late.x[1]), max(day) FROM 'a.jsonl'")).toMatch(
      /\n3000.10 \| 5 \| 01-02-2024$/,
    );
  });

  test("a glob joins files by their columns' names, however each is spelt", async () => {
    put({ "m/1.csv": "a,b\nx,1.5\n", "m/2.csv": "b;a\n2,25;y\n", "m/old/3.csv": "a,b\nz,9\n" });
    expect(await query("FROM 'm/*.csv'")).toBe(
      "2 rows.\na | b | filename\nx | 1.50 | m/1.csv\ny | 2.25 | m/2.csv",
    );
    expect(await query("SELECT sum(b) FROM 'm/**/*.csv'")).toMatch(/\n12.75$/);
    expect(await query("FROM 'm/*.json'")).toBe('Error: No file matches "m/*.json".');
  });

  test.each([
    "SELECT n FROM 'it''s [1]#2.csv'",
    "SELECT n FROM \"n.csv\"; -- from 'none.csv'",
    "SELECT n FROM n.csv WHERE 'none.csv' IS DISTINCT FROM 'nil.csv'",
    "SELECT b.n FROM (SELECT 1, 'none.csv') a, '/workspace/n.csv' b",
    "SELECT a.n FROM ('n.csv' a JOIN read_csv_auto('./n.csv') b USING (n)) ORDER BY 1, 'x' || 'y'",
    "WITH t AS (FROM 'n.csv') SELECT n FROM t WHERE trim('x' FROM 'xy') = 'y'",
    "SELECT n FROM read_csv(['n.csv'], header = true)",
    "SELECT x AS n FROM (PIVOT 'n.csv' ON k USING sum(n))",
  ])("finds the file in %s", async (sql) => {
    put({ "n.csv": "k,n\nx,5\n", "it's [1]#2.csv": "k,n\nx,5\n" });
    expect(await query(sql)).toBe("1 row.\nn\n5");
  });

  test.each([
    ["DESCRIBE 'n.csv'", "n | BIGINT"],
    ["SUMMARIZE 'n.csv'", "n | BIGINT | 5 | 5"],
    ["PIVOT 'n.csv' ON k USING sum(n)", "x\n5"],
  ])("%s is a query too", async (sql, part) => {
    put({ "n.csv": "k,n\nx,5\n" });
    expect(await query(sql)).toContain(part);
  });

  test("counts the bad rows that DuckDB's own reader is told to pass over", async () => {
    put({ "bad.csv": withDeepRow("1,2,3,4\n1,2,3,4,5") });
    const sql = "SELECT count(id) FROM read_csv('bad.csv', ignore_errors = true)";
    const counted = /left out 2 bad rows, the first at line 3002[^]*\n3050$/;
    expect(await query(sql)).toMatch(counted);
    expect(await query(sql)).toMatch(counted);
  });

  test.each(["FROM sales", "FROM q1-sales.csv", "SHOW TABLES", "FROM st_read('a.xlsx')"])(
    "%s is answered with how to name a file",
    async (sql) => expect(await query(sql)).toMatch(/^Error: [^]*FROM 'sales.csv'/),
  );
});
