import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { startModel } from "@/e2e/support/model";
import { tempFolder } from "@/e2e/support/process";
import { check } from "../support/check";
import { MeteredServer } from "../support/metered-server";
import { programFile } from "../support/programs";
import { median } from "../support/results";
import { scaled, type Scenario } from "../support/scenario";
import { millisecondsOf } from "../support/usage";
import { callTool, obedientModel } from "./sweep/setting";

const FILE_BYTES = 100_000_000;
const ROUNDS = 5;
const REGIONS = ["North", "South", "East", "West"];
const SQL = "SELECT region, count(*), sum(amount) FROM 'sales.csv' GROUP BY region ORDER BY region";

/** The file, and the exact total of the region that comes first. */
function sales(bytes: number): { csv: string; east: string } {
  const lines = ["id,date,region,product,quantity,amount\n"];
  let eastCents = 0;
  for (let id = 1, size = 0; size < bytes; id++) {
    const [region, cents] = [REGIONS[id % 4], (id * 7_919) % 100_000];
    const date = new Date(Date.UTC(2024, 0, id % 366)).toISOString().slice(0, 10);
    const line = `${id},${date},${region},Product ${id % 997},${id % 20},${(cents / 100).toFixed(2)}\n`;
    if (region === "East") eastCents += cents;
    size += line.length;
    lines.push(line);
  }
  return { csv: lines.join(""), east: (eastCents / 100).toFixed(2) };
}

/** The times of a first query, which includes the start of the process, and of a second. */
async function timeAlone(folder: string): Promise<number[]> {
  const started = performance.now();
  const child = spawn(process.execPath, [programFile("duckdb")], { cwd: folder });
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const ask = async (): Promise<void> => {
    child.stdin.write(`${SQL}\n`);
    const rows = JSON.parse(String((await answers.next()).value)) as unknown[];
    check("Groups that DuckDB found", rows.length, REGIONS.length);
  };
  await ask();
  const taken = [performance.now() - started, await millisecondsOf(ask)];
  child.stdin.end();
  await once(child, "exit");
  return taken;
}

export const query: Scenario = {
  about:
    "grouping a CSV file of 100 MB, from a message to the model's next call, and in DuckDB alone",

  async run({ scale }) {
    const { csv, east } = sales(scaled(FILE_BYTES, scale));
    const model = await startModel(obedientModel);
    const dataDir = tempFolder();
    const server = await MeteredServer.start(model.env, dataDir);
    const skein: number[][] = [];
    const alone: number[][] = [];
    for (let round = 0; round < ROUNDS; round++) {
      // Each chat has a process of its own, so its first query starts one.
      const chatId = await server.newChat();
      const folder = join(dataDir, "workspaces", chatId, "files");
      mkdirSync(folder, { recursive: true });
      writeFileSync(join(folder, "sales.csv"), csv, { flush: true });
      const ask = async (): Promise<number> => {
        const total = new RegExp(`^East \\| \\d+ \\| ${east}$`, "m");
        const call = (): Promise<void> =>
          callTool({ server, chatId }, ["query", { sql: SQL }], total);
        return millisecondsOf(call).finally(() => server.untilQuiet(chatId));
      };
      skein.push([await ask(), await ask()]);
      alone.push(await timeAlone(folder));
    }
    await model.close();
    return ["The first query, with the start of a process", "A later query"].flatMap((name, at) => {
      const [ours = [], theirs = []] = [skein, alone].map((rounds) =>
        rounds.map((times) => times[at]!),
      );
      return [
        { name: `${name}: Skein`, samples: ours },
        { name: `${name}: DuckDB alone`, samples: theirs },
        { name, value: median(ours) / median(theirs), unit: "× DuckDB alone", atMost: 2 },
      ];
    });
  },
};
