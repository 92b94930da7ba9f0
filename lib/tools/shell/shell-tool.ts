import { z } from "zod";
import type { ToolAnswer } from "@/lib/agent/conversation";
import type { Tool } from "@/lib/agent/tool-calls/tool";
import type { AskRequest } from "@/lib/domain/asks";
import { absolutePath, resolvePath, WORKSPACE_MOUNT } from "@/lib/domain/files";
import { nonBlankText } from "@/lib/domain/requests";
import { asTitle } from "@/lib/util/text";
import { defineTool } from "../define-tool";
import type { Workspaces } from "../workspace/workspaces";
import type { ShellResult } from "./shell";
import type { ShellRunner } from "./shell-runner";

const MAX_COMMAND_CHARS = 100_000;
const DEFAULT_SECONDS = 60;
const MAX_SECONDS = 600;
/** A standing answer is stored with its chat, and holds the command that it allows. */
const MAX_REMEMBERED_CHARS = 1_000;

export function shellTool(runner: ShellRunner, workspaces: Workspaces): Tool {
  const { isReal, description } = runner.shell;
  return defineTool({
    name: "shell",
    description: `Run a bash script in the workspace. ${description} Only files in ${WORKSPACE_MOUNT} last between calls. A \`cd\` lasts too, for all tools and new children.`,
    args: z.strictObject({
      command: nonBlankText(MAX_COMMAND_CHARS),
      timeout: z
        .int()
        .min(1)
        .max(MAX_SECONDS, `is in seconds, and must be at most ${MAX_SECONDS}`)
        .optional()
        .describe(`In seconds: ${DEFAULT_SECONDS} unless given, at most ${MAX_SECONDS}.`),
    }),
    repeatable: false,
    workspace: "changes",
    // A read-only chat may use it too, since there the workspace refuses every change.
    needs: ({ command }) => ({
      changesThings: false,
      ask: isReal ? approvalOf(command) : undefined,
    }),
    async run({ command, timeout = DEFAULT_SECONDS }, { agent, signal }) {
      const { cwd } = agent.session;
      if ((await workspaces.usedBy(agent).stat(cwd))?.kind !== "folder") {
        const text = `Nothing was run, because your working directory ${absolutePath(cwd)} is gone. It is now ${WORKSPACE_MOUNT}.`;
        return { text, isError: true, cwd: "" };
      }
      const request = { script: command, cwd, signal, timeoutSeconds: timeout };
      return formatShellResult(await runner.run(agent, request), cwd);
    },
  });
}

function approvalOf(command: string): AskRequest {
  const chat = { key: `shell:${command}`, label: `the command ${asTitle(command, 60)}` };
  const alike = { key: "shell", label: "every shell command" };
  const scopes = command.length <= MAX_REMEMBERED_CHARS ? { chat, alike } : { alike };
  return { kind: "approval", title: "Run a shell command", detail: command, scopes };
}

/** Remarks go first, where no length of output can hide them. */
function formatShellResult({ output, ending, directory }: ShellResult, before: string): ToolAnswer {
  const remarks: string[] = [];
  if (typeof ending === "string") remarks.push(`[Ended because ${ending}.]`);
  else if (ending !== 0) remarks.push(`[Exit code ${ending}]`);
  let cwd: string | undefined;
  if (directory !== undefined && directory !== absolutePath(before)) {
    try {
      cwd = resolvePath(directory);
      remarks.push(`[The working directory is now ${absolutePath(cwd)}]`);
    } catch {
      remarks.push(`[The working directory stays ${absolutePath(before)}]`);
    }
  }
  const text = [...remarks, output].join("\n").trimEnd() || "[No output]";
  return ending === 0
    ? { text, cwd }
    : { text, isError: true, notes: { commandFailed: true }, cwd };
}
