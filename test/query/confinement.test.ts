import { fork } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, tempFolder } from "@/e2e/support/process";
import { QUERY_LIMITS } from "@/lib/platform/node/query/job";
import { openQueries } from "./support";

/** Minutes of work, so that it ends by itself even if nothing ends it. */
const LONG = "SELECT sum(hash(range)) FROM range(30000000000)";

const { folder, put, query } = openQueries();
const outside = tempFolder();
const secret = join(outside, "secret.csv");
fs.writeFileSync(secret, "word\nswordfish\n");
put({ "a.csv": "n\n1\n" });
fs.symlinkSync(secret, join(folder, "link.csv"));
fs.symlinkSync(outside, join(folder, "door"));

test.each([
  [`FROM '${secret}'`, "is outside the workspace"],
  ["FROM '../other/files/a.csv'", "is outside the workspace"],
  [`FROM read_text('${secret}')`, "is outside the workspace"],
  [`FROM read_text(concat('${secret}'))`, "only files of the workspace"],
  [`FROM glob('${outside}/*')`, "only files of the workspace"],
  [`FROM query('FROM ''${secret}''')`, "only files of the workspace"],
  ["FROM read_text(concat('job/../../', 'a'))", "only files of the workspace"],
  ["FROM 'link.csv'", "is a link"],
  ["FROM 'l*.csv'", "is a link"],
  ["FROM 'door/secret.csv'", "does not exist"],
  ["FROM 'https://data.invalid/a.csv'", "has no network"],
  ["SELECT getenv('PATH')", "getenv does not exist"],
])("%s reads nothing", async (sql, why) => {
  const answer = await query(sql);
  expect(answer).toContain(why);
  expect(answer).not.toContain("swordfish");
});

test.each([
  "COPY (SELECT 1) TO 'b.csv'",
  "SELECT 1; COPY (SELECT 1) TO 'job/b.csv'",
  "SELECT 1); COPY (SELECT 1) TO 'job/b.csv'; SELECT (1",
  "WITH c AS (COPY (SELECT 1) TO 'job/b.csv') SELECT 1",
  "ATTACH 'job/b.db'",
  "LOAD json",
  "SET memory_limit = '100GB'",
  "CREATE TABLE t AS SELECT 1",
])("%s is refused", async (sql) => {
  expect(await query(sql)).toMatch(/^Error: .*(is one SELECT|syntax error|must be at the top)/);
});

test("the settings name no folder of the server's, and fetch no extension", async () => {
  const settings = "SELECT value FROM duckdb_settings() WHERE value LIKE '%/%' OR name LIKE";
  expect(await query(`${settings} 'auto%known_extensions' ORDER BY name`)).toBe(
    "3 rows.\nvalue\n[./job/, ./spill/]\nfalse\nfalse",
  );
});

test("a query ends when its call is aborted, and the next one runs", async () => {
  const stop = new AbortController();
  const running = query(LONG, undefined, stop.signal);
  const waiting = query("FROM 'a.csv'");
  setImmediate(() => stop.abort(new Error("Stopped.")));
  expect(await running).toBe("Error: Stopped.");
  expect(await waiting).toBe("1 row.\nn\n1");
});

test.each([
  [{ seconds: 1 }, LONG, "ended after 1 second"],
  [{ inputBytes: 3 }, "FROM 'a.csv'", "can read at most 3 B"],
  // DuckDB's own limit does not count the first, and does count the second.
  [{ memoryBytes: 300e6 }, "SELECT length(repeat('x', 600000000))", "more than 300 MB of memory"],
  [
    { memoryBytes: 400e6, diskBytes: 1e6 },
    "SELECT hash(range) FROM range(40000000)",
    "1 MB of temporary disk",
  ],
])("with the limit %j, a query is ended", async (limits, sql, why) => {
  const limited = openQueries(limits);
  limited.put({ "a.csv": "n\n1\n" });
  expect(await limited.query(sql)).toContain(why);
});

test("a process whose server has gone removes its folder and ends, even in a query", async () => {
  const cwd = tempFolder();
  const notItsParent = String(process.ppid);
  const child = fork(
    join(ROOT, "dist/query.worker.js"),
    [JSON.stringify(QUERY_LIMITS), notItsParent],
    { cwd, execArgv: [], stdio: ["ignore", "ignore", "ignore", "ipc"] },
  );
  child.send({ sql: LONG, parts: [LONG], shownRows: 1 }, () => {});
  await once(child, "exit");
  expect(fs.existsSync(cwd)).toBe(false);
});
