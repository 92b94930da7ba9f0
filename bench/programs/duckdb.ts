// DuckDB alone, on its default settings. It runs each line of its input, and prints the rows.
import { createInterface } from "node:readline";
import { DuckDBInstance } from "@duckdb/node-api";

const database = await (await DuckDBInstance.create()).connect();
for await (const sql of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify((await database.runAndReadAll(sql)).getRowsJson()));
}
