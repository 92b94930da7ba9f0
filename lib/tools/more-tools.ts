import { z } from "zod";
import { guideTo } from "@/lib/agent/model/prompts";
import { resultSchemaOf } from "@/lib/agent/result/submission";
import { needsNothing, type Tool, type Toolbox } from "@/lib/agent/tool-calls/tool";
import { MORE_TOOLS } from "@/lib/agent/tool-calls/wrapping";
import { jsonObject } from "@/lib/domain/input-fields";
import { Problem } from "@/lib/util/problem";
import { asTitle } from "@/lib/util/text";
import { defineTool } from "./define-tool";

const MAX_LISTED_CHARS = 160;

/** Lists and describes the tools that a request leaves out. `unwrapCall` deals with their calls. */
export function moreToolsTool(toolbox: Toolbox): Tool {
  return defineTool({
    name: MORE_TOOLS,
    description:
      "Reach your tools that are not defined here: list them, describe one to learn its arguments, or call one.",
    args: z.strictObject({
      action: z.enum(["list", "describe", "call"]),
      name: z.string().optional(),
      arguments: jsonObject("must be an object").optional(),
    }),
    repeatable: true,
    workspace: "none",
    needs: needsNothing,
    alwaysOffered: true,
    run({ action, name }, { agent }) {
      if (action === "list") return toolbox.omittedFor(agent).map(lineFor).join("\n");
      if (!name) throw new Problem(400, `name: must say which tool to ${action}`);
      if (action === "call") throw new Problem(400, "arguments: must be the tool's arguments");
      const offered = toolbox.offeredTo(agent);
      const tool = [...offered, toolbox.closing].find((one) => one.name === name);
      if (!tool) throw new Problem(404, toolbox.describeMissing(agent, name));
      const guide = guideTo(name, new Set(offered.map((one) => one.name)));
      const schema = `Its arguments: ${JSON.stringify(tool.parameters(resultSchemaOf(agent)))}`;
      const text = [tool.description, guide, schema].filter(Boolean).join("\n\n");
      return { text, notes: { described: name } };
    },
  });
}

function lineFor({ name, description }: Tool): string {
  const [firstSentence = ""] = description.trim().split(/(?<=\.)\s/, 1);
  return `${name}: ${asTitle(firstSentence, MAX_LISTED_CHARS)}`;
}
