import { z } from "zod";
import type { ToolAnswer } from "@/lib/agent/conversation";
import type { ToolRequirements, Tool, ToolContext } from "@/lib/agent/tool-calls/tool";
import { FileProblem } from "@/lib/domain/files";
import { parseArguments } from "@/lib/domain/requests";
import type { Agent } from "@/lib/store/tree";
import type { Json, JsonObject } from "@/lib/util/json";

interface Definition<Args extends z.ZodObject> extends Omit<Tool, "parameters" | "needs" | "run"> {
  args: Args;
  needs(this: void, args: z.output<Args>, agent: Agent): ToolRequirements;
  run(
    this: void,
    args: z.output<Args>,
    context: ToolContext,
  ): string | ToolAnswer | Promise<string | ToolAnswer>;
}

/** A tool whose arguments are described to the model, and checked, by one zod schema. */
export function defineTool<Args extends z.ZodObject>(definition: Definition<Args>): Tool {
  const { args, needs, run, ...declared } = definition;
  const parameters = z.toJSONSchema(args, { io: "input", override: dropChecks }) as JsonObject;
  delete parameters.$schema;
  const parse = (given: Json): z.output<Args> => parseArguments(args, given);
  return {
    ...declared,
    parameters: () => parameters,
    needs: (given, agent) => needs(parse(given), agent),
    async run(given, context) {
      try {
        return await run(parse(given), context);
      } catch (error) {
        // The workspace names files from its top, but an agent's paths start from its working directory.
        throw error instanceof FileProblem ? error.seenFrom(context.agent.session.cwd) : error;
      }
    },
  };
}

/** These tell a model nothing for their tokens, and some choke endpoints that make a grammar. */
function dropChecks({ jsonSchema }: { jsonSchema: z.core.JSONSchema.BaseSchema }): void {
  delete jsonSchema.pattern;
  delete jsonSchema.minLength;
  delete jsonSchema.maxLength;
  delete jsonSchema.maximum;
  if (jsonSchema.default === "") delete jsonSchema.default;
}
