import type { AgentConfigOf } from "../config";
import type { BridgeReporter } from "../reporter";
import { importSdk } from "./program";

// What is used of @anthropic-ai/claude-agent-sdk, which is not among Skein's own dependencies.

interface ModelUsage {
  inputTokens: number;
  outputTokens: number;
  cacheReadInputTokens: number;
  cacheCreationInputTokens: number;
}

interface Result {
  type: "result";
  subtype: string;
  is_error: boolean;
  stop_reason: string | null;
  result?: string;
  errors?: string[];
  total_cost_usd: number;
  modelUsage: Record<string, ModelUsage>;
}

interface StreamEvent {
  content_block?: { type: string; name?: string };
  delta?: { type?: string; text?: string };
}

type Message =
  | { type: "system"; subtype: string; model?: string }
  | { type: "stream_event"; event: StreamEvent; parent_tool_use_id: string | null }
  | Result;

interface Sdk {
  query(this: void, request: { prompt: string; options: object }): AsyncIterable<Message>;
}

export async function runClaudeCode(
  { command, model }: AgentConfigOf<"claude-code">,
  prompt: string,
  reporter: BridgeReporter,
  folder: string,
): Promise<void> {
  const { query } = await importSdk<Sdk>(folder);
  const options = {
    model,
    pathToClaudeCodeExecutable: command,
    systemPrompt: { type: "preset", preset: "claude_code" },
    permissionMode: "default",
    // Any agent can write the workspace, and settings there could run commands without asking.
    settingSources: ["user"],
    // A task is text, even if it begins like one of its commands.
    verbatimPrompts: true,
    persistSession: false,
    includePartialMessages: true,
    async canUseTool(tool: string, input: object) {
      const allow = await reporter.requestPermission(
        { tool, title: `Use its tool ${tool}` },
        input,
      );
      if (allow) return { behavior: "allow", updatedInput: input };
      return { behavior: "deny", message: "This was not allowed. Do not try it another way." };
    },
  };
  for await (const message of query({ prompt, options })) {
    if (message.type === "system" && message.subtype === "init") {
      model = message.model;
      reporter.ready();
    }
    if (message.type === "stream_event" && !message.parent_tool_use_id) {
      const { content_block: block, delta } = message.event;
      if (block?.type === "tool_use" && block.name) reporter.reportToolUse(block.name);
      if (delta?.type === "text_delta") reporter.appendText(delta.text ?? "");
    }
    if (message.type === "result") return finish(message, model, reporter);
  }
}

function finish(ending: Result, model: string | undefined, reporter: BridgeReporter): void {
  const { subtype, stop_reason: reason, result = "", errors = [] } = ending;
  for (const used of Object.values(ending.modelUsage)) {
    reporter.addUsage({
      model,
      cost: ending.total_cost_usd,
      inputTokens: used.inputTokens + used.cacheReadInputTokens + used.cacheCreationInputTokens,
      outputTokens: used.outputTokens,
      cachedTokens: used.cacheReadInputTokens,
    });
  }
  if (reason === "refusal") return reporter.end("refusal", "It refused the task.");
  const why = errors.join(" ") || result || subtype;
  if (subtype === "error_max_turns") return reporter.end("max-steps", why);
  if (ending.is_error) return reporter.end(reason === "max_tokens" ? "max-tokens" : "error", why);
  reporter.setText(result);
  reporter.end("completed");
}
