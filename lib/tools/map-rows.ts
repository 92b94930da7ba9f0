import { budgetLeft } from "@/lib/agent/budget";
import type { Tool } from "@/lib/agent/tool-calls/tool";
import { MAP_ROWS_TOOL } from "@/lib/domain/rows";
import { newRowsRun } from "@/lib/domain/rows-requests";
import { pluralize } from "@/lib/util/text";
import type { RowsDeps } from "@/lib/workflows/rows/run-rows";
import { checkMayMapRows, startRowsRun } from "@/lib/workflows/rows/start";
import { defineTool } from "./define-tool";

const DESCRIPTION = `Run one child agent for each row of a sheet, and write their results beside the input. It answers at once and runs in the background. When it ends you get one notice, with counts, causes of failure and a few rows, so do not poll. Read a few rows to learn the columns, but never copy rows into tasks.

The output has the input's rows in order: its columns, the schema's fields, then \`error\`. Every row pays for every tool, so give \`tools\` only what the task needs, or [] for none.`;

const WILL_PAUSE =
  "It has more rows than this chat's budget has model calls left. Say that it will pause unless a person raises the budget on its card.";

/** This tool only stores the run. The workflow runner starts its children. */
export function mapRowsTool(deps: RowsDeps): Tool {
  return defineTool({
    name: MAP_ROWS_TOOL,
    description: DESCRIPTION,
    args: newRowsRun,
    omitted: "always",
    repeatable: true,
    workspace: "shares",
    needs(_, agent) {
      checkMayMapRows(agent);
      return { changesThings: true };
    },
    async run(args, { agent, callId, signal }) {
      const { progress, rowsJob } = await startRowsRun(deps, agent, args, { callId, signal });
      const started = `Started a run over ${pluralize(progress.calls, "row")}. A notice will bring its outcome. To wait, end your reply without a tool call.`;
      const isTooLong = progress.calls > budgetLeft(agent.tree, deps.limits).calls;
      return [started, ...rowsJob.notes, isTooLong && WILL_PAUSE].filter(Boolean).join("\n");
    },
  });
}
