import { z } from "zod";
import type { Tool } from "@/lib/agent/tool-calls/tool";
import { extensionOf, relativePath, resolvePath } from "@/lib/domain/files";
import { nonBlankText } from "@/lib/domain/requests";
import { collectBytes } from "@/lib/util/chunks";
import { isJsonObject } from "@/lib/util/json";
import { Problem } from "@/lib/util/problem";
import { checkMayUse } from "@/lib/workflows/files";
import { defineTool } from "../define-tool";
import type { ReplayGuard } from "../workspace/replay-guard";
import type { Workspaces } from "../workspace/workspaces";
import { formatResult } from "./answer";
import { OUTPUT_FORMATS, type Query, type QueryEngine } from "./engine";
import { splitAtFiles } from "./file-references";
import { findSource } from "./sources";

const MAX_SQL_CHARS = 50_000;
const SHOWN_ROWS = 100;
const SHOWN_ROWS_OF_OUTPUT = 20;

const DESCRIPTION = `Run one DuckDB SELECT on the workspace's CSV, TSV, Excel, ODS, JSON and Parquet files. A file is a table: FROM 'sales.csv', FROM 'book.xlsx#Sheet name', FROM 'logs/*.json' (which adds a filename column). DESCRIBE 'sales.csv' lists its columns. Titles, totals rows and the spelling of numbers and dates are dealt with, and notes name what was left out or is ambiguous. The answer shows up to ${SHOWN_ROWS} rows.`;
const ABSENT =
  "The query tool is absent on this server: it needs a native library, DuckDB, which cannot run at the edge. Use the shell's text commands or a workflow instead.";

/** `engine` is undefined where there can be none. */
export function queryTool(
  engine: QueryEngine | undefined,
  workspaces: Workspaces,
  replays: ReplayGuard,
): Tool {
  return defineTool({
    name: "query",
    description: engine ? DESCRIPTION : ABSENT,
    args: z.strictObject({
      sql: nonBlankText(MAX_SQL_CHARS),
      output: z
        .string()
        .optional()
        .describe(
          "A .csv, .xlsx, .json or .parquet file to create or replace with all the rows. An .xlsx has one sheet, with real numbers and dates.",
        ),
    }),
    repeatable: true,
    workspace: "reads",
    changesWorkspace: (args) => isJsonObject(args) && Boolean(args.output),
    omitted: "always",
    needs({ output }, agent) {
      checkMayUse(agent, "read_file", "A query");
      if (output) checkMayUse(agent, "write_file", "A query's output");
      return { changesThings: Boolean(output) };
    },
    async run({ sql, output }, { agent, signal }) {
      if (!engine) throw new Problem(501, ABSENT);
      const { cwd } = agent.session;
      const workspace = workspaces.usedBy(agent);
      const query: Query = { sql, parts: [], shownRows: SHOWN_ROWS };
      for (const part of splitAtFiles(sql)) {
        query.parts.push(typeof part === "string" ? part : await findSource(workspace, cwd, part));
      }
      if (!output) return formatResult(await engine.run(workspace, query, signal));

      const path = resolvePath(output, cwd);
      const format = OUTPUT_FORMATS.find((one) => one === extensionOf(path));
      if (!format) throw new Problem(400, "output: must end in .csv, .xlsx, .json or .parquet");
      query.shownRows = SHOWN_ROWS_OF_OUTPUT;
      query.output = {
        format,
        async save(chunks) {
          await replays.checkMayReplace(agent, workspace, path);
          await workspace.write(path, await collectBytes(chunks));
          replays.noteSeen(agent, path);
        },
      };
      return formatResult(await engine.run(workspace, query, signal), relativePath(path, cwd));
    },
  });
}
