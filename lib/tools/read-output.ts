import { z } from "zod";
import { formatOutputPage } from "@/lib/agent/tool-calls/long-output";
import { needsNothing, type Tool } from "@/lib/agent/tool-calls/tool";
import type { Database } from "@/lib/db/connection";
import { OUTPUT_PAGE_CHARS } from "@/lib/domain/limits";
import { modelHistoryRangesOf } from "@/lib/store/history-ranges";
import { readOutput } from "@/lib/store/tool-outputs";
import { Problem } from "@/lib/util/problem";
import { defineTool } from "./define-tool";

export function readOutputTool(database: Database): Tool {
  return defineTool({
    name: "read_output",
    description: "Read on in a tool's answer that was shortened.",
    args: z.strictObject({ id: z.string().max(100), offset: z.int().min(0) }),
    omitted: "always",
    repeatable: true,
    workspace: "none",
    needs: needsNothing,
    alwaysOffered: true,
    async run({ id, offset }, { agent }) {
      // One more than a page, to see whether the page would end in half a character.
      const end = offset + OUTPUT_PAGE_CHARS + 1;
      const found = await readOutput(database, modelHistoryRangesOf(agent), id, offset, end);
      if (!found) throw new Problem(404, "id: none of your answers was shortened under this id.");
      if (offset >= found.chars) throw new Problem(400, `offset: must be below ${found.chars}`);
      return formatOutputPage(found.text, id, offset, found.chars);
    },
  });
}
