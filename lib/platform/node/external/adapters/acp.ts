import { Readable, Writable } from "node:stream";
import { setTimeout as delay } from "node:timers/promises";
import type * as Acp from "@agentclientprotocol/sdk/unstable";
import type { TokenCounts } from "@/lib/domain/usage";
import type { AgentConfigOf } from "../config";
import type { BridgeReporter } from "../reporter";
import { startProgram } from "./program";

const EXIT_WAIT_MS = 2_000;

const ENDINGS = {
  end_turn: ["completed", undefined],
  max_tokens: ["max-tokens", "It reached its limit of tokens before it had finished."],
  max_turn_requests: ["max-steps", "It reached its limit of steps before it had finished."],
  refusal: ["refusal", "It refused the task."],
  cancelled: ["error", "It gave up the task."],
} as const;

/** The Agent Client Protocol. The agent is offered no files or terminal: it uses its own. */
export async function runAcp(
  { command, args }: AgentConfigOf<"acp">,
  prompt: string,
  reporter: BridgeReporter,
): Promise<void> {
  // Only the unstable part of the protocol has token counts.
  const acp = await import("@agentclientprotocol/sdk/unstable");
  const { input, output, exited } = startProgram(command, args, reporter);
  const bytes = Readable.toWeb(output) as ReadableStream<Uint8Array>;
  const { agent, signal } = acp
    .client({ name: "skein" })
    .onRequest("session/request_permission", ({ params }) =>
      answerPermissionRequest(params, reporter),
    )
    .connect(acp.ndJsonStream(Writable.toWeb(input), bytes));
  try {
    await agent.request("initialize", { protocolVersion: acp.PROTOCOL_VERSION });
    const session = await agent.buildSession(process.cwd()).start();
    reporter.ready();
    await follow(session, prompt, reporter);
  } catch (error) {
    // Its exit code says more than the broken connection.
    if (signal.aborted) await Promise.race([exited, delay(EXIT_WAIT_MS)]);
    throw error;
  }
}

async function follow(
  session: Acp.ActiveSession,
  prompt: string,
  reporter: BridgeReporter,
): Promise<void> {
  let cost: number | undefined;
  // The answer, and any failure, also come as the last update.
  session.prompt(prompt).catch(() => {});
  for (;;) {
    const message = await session.nextUpdate();
    if (message.kind === "stop") {
      const { usage } = message.response;
      if (usage || cost !== undefined) reporter.addUsage({ ...tokensIn(usage), cost });
      const [stopReason, why] = ENDINGS[message.stopReason];
      return reporter.end(stopReason, why);
    }
    const { update } = message;
    if (update.sessionUpdate === "agent_message_chunk" && update.content.type === "text") {
      reporter.appendText(update.content.text);
    }
    if (update.sessionUpdate === "agent_thought_chunk") reporter.setActivity("Thinking");
    if (update.sessionUpdate === "tool_call") reporter.reportToolUse(update.title);
    if (update.sessionUpdate === "usage_update" && update.cost?.currency === "USD") {
      cost = update.cost.amount;
    }
  }
}

/** Agents differ on whether the input includes the cached part, but agree on the total. */
function tokensIn(usage: Acp.Usage | null | undefined): TokenCounts {
  if (!usage) return { inputTokens: 0, outputTokens: 0 };
  const { totalTokens, inputTokens: fresh, cachedReadTokens, cachedWriteTokens } = usage;
  const withCache = fresh + (cachedReadTokens ?? 0) + (cachedWriteTokens ?? 0);
  const inputTokens = withCache + usage.outputTokens <= totalTokens ? withCache : fresh;
  const outputTokens = Math.max(usage.outputTokens, totalTokens - inputTokens);
  return { inputTokens, outputTokens, cachedTokens: cachedReadTokens ?? 0 };
}

/** It never picks "always": the chat remembers standing approvals, not the agent. */
async function answerPermissionRequest(
  { toolCall, options }: Acp.RequestPermissionRequest,
  reporter: BridgeReporter,
): Promise<Acp.RequestPermissionResponse> {
  const tool = toolCall.kind ?? "other";
  const request = { tool, title: toolCall.title ?? `Use a tool (${tool})` };
  const allow = await reporter.requestPermission(
    request,
    toolCall.rawInput ?? toolCall.content ?? undefined,
  );
  const option = options.find(({ kind }) => kind === (allow ? "allow_once" : "reject_once"));
  return {
    outcome: option ? { outcome: "selected", optionId: option.optionId } : { outcome: "cancelled" },
  };
}
