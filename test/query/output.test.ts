import { expect, test } from "vitest";
import { cellText } from "@/lib/tables/cell-text";
import { readWorkbook } from "@/lib/tables/read";
import { valueOf } from "@/lib/tables/workbook";
import { writeXlsx } from "@/lib/tables/write-xlsx";
import { openQueries } from "./support";

const { put, query, read } = openQueries({}, 100_000);
const ROW = `SELECT '=1+1' AS "=a", '007' AS b, -1234.50 AS c, DATE '2024-03-01' AS d,
  12345678901234567 AS e, -1e-7 AS f, NULL AS g, true AS h`;

test("the answer states the true count, and how many rows it shows", async () => {
  const lines = (await query("FROM range(12345)")).split("\n");
  expect(lines[0]).toMatch(/^12,345 rows. Only the first 100 are shown./);
  expect(lines.slice(1)).toEqual(["range", ...Array.from({ length: 100 }, (_, n) => `${n}`)]);
  const wide = await query("SELECT repeat('x', 9000) FROM range(100)");
  expect(wide).toMatch(/^100 rows. Only the first 32 are shown./);
  expect(await query("SELECT 'a|b' || chr(10) AS t, NULL AS n, 0.1::DOUBLE + 0.2 AS f")).toBe(
    "1 row.\nt | n | f\na\\|b\\n | NULL | 0.3",
  );
});

test("an error shows the place in the SQL, and the columns", async () => {
  put({ "sales.csv": "Town,Net amount\nBonn,1.50\n" });
  const answer = await query("SELECT sum(amount) FROM 'sales.csv'");
  expect(answer).toContain("In: SELECT sum(amount) FROM 'sales.csv'");
  expect(answer).toContain(`of 'sales.csv' are "Town" VARCHAR, "Net amount" DECIMAL(18,2).`);
  expect(await query("SELECT 1 +* 2 3")).toMatch(/^Error: Parser Error: syntax error/);
});

test("in a CSV file, text cannot run as a formula, and numbers keep their digits", async () => {
  expect(await query(ROW, "out/a.csv")).toMatch(/^Wrote 1 row to out\/a.csv.\n/);
  expect(read("out/a.csv").toString()).toBe(
    "\uFEFF'=a,b,c,d,e,f,g,h\r\n'=1+1,007,-1234.50,2024-03-01,12345678901234567,-1e-7,,true\r\n",
  );
});

test("a workbook has real numbers and dates, and its text is text", async () => {
  await query(ROW, "a.xlsx");
  const [, row] = (await readWorkbook(read("a.xlsx"))).sheets[0]!.rows;
  const values = ["=1+1", "007", -1234.5, 45_352, "12345678901234567", -1e-7, null, true];
  expect(row!.map(valueOf)).toEqual(values);
  expect(cellText(row![3])).toBe("2024-03-01");
  expect(JSON.stringify(row)).not.toContain("formula");
});

test.each(["csv", "xlsx", "json", "parquet"])("a .%s output has every row", async (format) => {
  await query("SELECT range AS n FROM range(5000)", `all.${format}`);
  expect(await query(`SELECT count(*), sum(n) FROM 'all.${format}'`)).toMatch(
    /\n5000 \| 12497500$/,
  );
});

test("an output that cannot be written leaves the old file", async () => {
  put({ "old.csv": "old", "old.json": "old" });
  for (const file of ["old.csv", "old.json"]) {
    expect(await query("FROM range(100000)", file)).toContain("over the limit of 100 kB");
    expect(await query("SELECT nothing", file)).toMatch(/^Error/);
    expect(read(file).toString()).toBe("old");
  }
  expect(await query("FROM range(2000000)", "a.xlsx")).toContain("Use .csv or .parquet");
  expect(await query("SELECT 1", "a.txt")).toContain("must end in .csv, .xlsx, .json or .parquet");
  expect(await query("SELECT 1", "../a.csv")).toContain("is outside the workspace");
});

test("amounts that a spreadsheet has calculated are summed exactly", async () => {
  const rows = [["Net"], [50.01 - 50], [0.1 + 0.2], [1e6]];
  put({ "net.xlsx": await writeXlsx([{ name: "A", rows }]) });
  expect(await query("SELECT sum(Net), typeof(min(Net)) FROM 'net.xlsx'")).toContain(
    "1000000.31 | DECIMAL(18,2)",
  );
});
