import { createInterface } from "node:readline";
import { isJsonObject, parseJson } from "@/lib/util/json";
import type { AgentConfigOf } from "../config";
import type { BridgeReporter } from "../reporter";
import { startProgram } from "./program";

const METHOD_NOT_FOUND = { code: -32601, message: "Method not found" };

interface DshUsage {
  inputTokens: number;
  outputTokens: number;
  cacheReadTokens?: number;
  cacheWriteTokens?: number;
}

interface TurnEnd {
  kind: string;
  error?: { message: string };
}

/** The events of its session log that matter here. */
type SessionEvent =
  | { type: "assistant/chunk"; data: { chunk: { type: string; text?: string } } }
  | {
      type: "assistant/message";
      data: { message: { content: { type: string; text?: string }[] }; usage?: DshUsage };
    }
  | { type: "tool/call"; data: { name: string } }
  | { type: "turn/end"; data: { reason: TurnEnd } };

interface Frame {
  id?: string | number;
  method?: string;
  params?: { sessionId?: string; status?: string; event?: SessionEvent };
  error?: { message: string };
}

/** The protocol of DeepSeek Harness's SDK: JSON-RPC, one frame to a line. */
export async function runDsh(
  entry: AgentConfigOf<"dsh">,
  prompt: string,
  reporter: BridgeReporter,
): Promise<void> {
  const { command, args, provider, model } = entry;
  // The packaged program has no default for this.
  process.env.DSH_HOME ??= `${process.env.HOME}/.dsh`;
  const { input, output, exited } = startProgram(command, args, reporter);
  const send = (frame: object): void => {
    input.write(`${JSON.stringify({ jsonrpc: "2.0", ...frame })}\n`);
  };
  const sessionId = `skein-${crypto.randomUUID()}`;
  let turnEnd: TurnEnd | undefined;

  send({ id: "start", method: "initialize", params: { cwd: process.cwd(), provider, model } });
  for await (const line of createInterface({ input: output })) {
    const frame = parseJson(line);
    if (!isJsonObject(frame)) continue;
    const { id, method, params, error } = frame as Frame;
    if (error) throw new Error(error.message);
    if (method && id !== undefined) {
      // The published protocol has no way to ask for permission, so whatever it asks is denied.
      send({ id, error: METHOD_NOT_FOUND });
    } else if (id === "start") {
      reporter.ready();
      const contentBlocks = [{ type: "text", text: prompt }];
      send({ id: "task", method: "session/prompt", params: { sessionId, contentBlocks } });
    } else if (params?.event) {
      const { event } = params;
      // Its own subagents have sessions too. They cost tokens, but do not speak for it.
      if (event.type === "assistant/message") count(event.data.usage, model, reporter);
      if (params.sessionId !== sessionId) continue;
      if (event.type === "turn/end") turnEnd = event.data.reason;
      else show(event, reporter);
    } else if (turnEnd && params?.sessionId === sessionId && params.status === "idle") {
      const { kind, error: fault } = turnEnd;
      if (kind === "completed") return reporter.end(kind);
      const why = fault?.message ?? `Its turn ended as ${kind}.`;
      return reporter.end(kind === "max-tokens" ? kind : "error", why);
    }
  }
  await exited;
}

function show(event: SessionEvent, reporter: BridgeReporter): void {
  if (event.type === "tool/call") reporter.reportToolUse(event.data.name);
  if (event.type === "assistant/chunk" && event.data.chunk.type === "text-delta") {
    reporter.appendText(event.data.chunk.text ?? "");
  }
  if (event.type !== "assistant/message") return;
  const texts = event.data.message.content.filter(({ type }) => type === "text");
  if (texts.length > 0) reporter.setText(texts.map(({ text }) => text).join(""));
}

function count(usage: DshUsage | undefined, model: string, reporter: BridgeReporter): void {
  if (!usage) return;
  const { inputTokens, outputTokens, cacheReadTokens = 0, cacheWriteTokens = 0 } = usage;
  reporter.addUsage({
    model,
    inputTokens: inputTokens + cacheReadTokens + cacheWriteTokens,
    outputTokens,
    cachedTokens: cacheReadTokens,
  });
}
