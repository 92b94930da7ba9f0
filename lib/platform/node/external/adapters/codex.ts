import type { AgentConfigOf } from "../config";
import type { BridgeReporter } from "../reporter";
import { importSdk } from "./program";

// What is used of @openai/codex-sdk, which is not among Skein's own dependencies.

interface Item {
  type: string;
  text?: string;
  command?: string;
  tool?: string;
}

interface CodexUsage {
  input_tokens: number;
  cached_input_tokens: number;
  output_tokens: number;
}

type ThreadEvent =
  | { type: "thread.started" }
  | { type: "item.started" | "item.updated" | "item.completed"; item: Item }
  | { type: "turn.completed"; usage: CodexUsage }
  | { type: "turn.failed"; error: { message: string } }
  | { type: "error"; message: string };

interface Sdk {
  Codex: new (options: object) => {
    startThread(options: object): {
      runStreamed(prompt: string): Promise<{ events: AsyncIterable<ThreadEvent> }>;
    };
  };
}

const TOOL_ITEMS = ["command_execution", "file_change", "mcp_tool_call", "web_search"];

export async function runCodex(
  { command, model, config, trusted }: AgentConfigOf<"codex">,
  prompt: string,
  reporter: BridgeReporter,
  folder: string,
): Promise<void> {
  const { Codex } = await importSdk<Sdk>(folder);
  const thread = new Codex({ codexPathOverride: command, config }).startThread({
    model,
    skipGitRepoCheck: true,
    // Its SDK cannot pass a request on, so whatever would need one is denied.
    approvalPolicy: "never",
    // Its own sandbox cannot be made inside ours.
    sandboxMode: trusted ? "workspace-write" : "danger-full-access",
  });
  for await (const event of (await thread.runStreamed(prompt)).events) {
    if (event.type === "thread.started") reporter.ready();
    if (event.type === "error") reporter.setActivity("Retrying", event.message);
    if (event.type === "turn.failed") throw new Error(event.error.message);
    if ("item" in event) show(event.item, reporter);
    if (event.type !== "turn.completed") continue;
    const { input_tokens, output_tokens, cached_input_tokens } = event.usage;
    const tokens = { inputTokens: input_tokens, outputTokens: output_tokens };
    reporter.addUsage({ ...tokens, cachedTokens: cached_input_tokens, model });
    return reporter.end("completed");
  }
}

function show({ type, text = "", command, tool }: Item, reporter: BridgeReporter): void {
  if (type === "agent_message") reporter.setText(text);
  if (type === "reasoning") reporter.setActivity("Thinking");
  if (TOOL_ITEMS.includes(type)) reporter.reportToolUse(command ?? tool ?? type.replace("_", " "));
}
