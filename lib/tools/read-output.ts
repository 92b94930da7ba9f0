import { z } from "zod";
import { pageOf } from "@/lib/agent/long-output";
import type { Tool } from "@/lib/agent/tool";
import { OUTPUT_PAGE_CHARS } from "@/lib/domain/limits";
import { Problem } from "@/lib/domain/problem";
import type { Database } from "@/lib/store/connection";
import { agentStretchesOf } from "@/lib/store/lineage";
import { readOutput } from "@/lib/store/outputs";
import { defineTool } from "./define";

export function readOutputTool(database: Database): Tool {
  const tool = defineTool({
    name: "read_output",
    description: "Read on in a tool's answer that was shortened.",
    args: z.strictObject({ id: z.string().max(100), offset: z.int().min(0) }),
    repeatable: true,
    async run({ id, offset }, { agent }) {
      // One more than a page, to see whether the page would end in half a character.
      const end = offset + OUTPUT_PAGE_CHARS + 1;
      const found = await readOutput(database, agentStretchesOf(agent), id, offset, end);
      if (!found) throw new Problem(404, "id: none of your answers was shortened under this id.");
      if (offset >= found.chars) throw new Problem(400, `offset: must be below ${found.chars}`);
      return pageOf(found.text, id, offset, found.chars);
    },
  });
  return { ...tool, alwaysOffered: true };
}
