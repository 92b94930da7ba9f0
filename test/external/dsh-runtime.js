// Speaks the server's side of DeepSeek Harness's SDK protocol. The task names how its turn ends.
import { createInterface } from "node:readline";

const send = (frame) => console.log(JSON.stringify({ jsonrpc: "2.0", ...frame }));
let route;

function prompt(id, { sessionId, contentBlocks: [{ text: kind }] }) {
  const event = (type, data, session = sessionId) =>
    send({ method: "session.event", params: { sessionId: session, event: { type, data } } });
  const status = (value) =>
    send({ method: "session.status", params: { sessionId, status: value } });
  const message = (text) => ({
    message: { content: [{ type: "text", text }] },
    usage: { inputTokens: 10, cacheReadTokens: 5, outputTokens: 2 },
  });
  status("idle");
  send({ id, result: { messageId: "first" } });
  event("agent/inbox/spliced", { inserted: [{ id: "first" }] });
  status("running");
  event("tool/call", { name: "bash", arguments: "{}" });
  event("assistant/chunk", { chunk: { type: "text-delta", index: 0, text: "Ran" } });
  event("assistant/message", message(`Ran on ${route.provider}/${route.model} in ${route.cwd}.`));
  event("assistant/message", message("A subagent's words."), "another");
  event("turn/end", {
    reason: { kind, ...(kind === "error" && { error: { message: "No credit" } }) },
  });
  status("idle");
}

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (method === "initialize") {
    route = params;
    send({ id, result: { serverInfo: { name: "deepseek-harness-sdk-runtime", version: "0" } } });
  } else if (method === "session/prompt" && route) prompt(id, params);
  else send({ id, error: { code: -32601, message: `Unexpected ${method}` } });
}
