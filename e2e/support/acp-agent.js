// An ACP agent whose task is its script: a line with a JSON list of steps.
import { execSync, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { Readable, Writable } from "node:stream";
import * as acp from "@agentclientprotocol/sdk/unstable";

async function perform({ params: { sessionId, prompt }, client }) {
  const update = (fields) => client.notify("session/update", { sessionId, update: fields });
  const say = (text) =>
    update({ sessionUpdate: "agent_message_chunk", content: { type: "text", text } });
  const steps = {
    say,
    echo: () => say(prompt[0].text.split("\n").slice(1).join("\n")),
    tool: (title) => update({ sessionUpdate: "tool_call", toolCallId: "1", title }),
    sh: (command) => say(execSync(command, { encoding: "utf8" })),
    /** Leaves a process of this name running, in a session of its own. */
    leave: (name) => spawn("sleep", ["300"], { argv0: name, detached: true, stdio: "ignore" }),
    async ask(command) {
      const { outcome } = await client.request("session/request_permission", {
        sessionId,
        toolCall: { toolCallId: "2", kind: "execute", title: "Run it", rawInput: { command } },
        options: ["allow_always", "allow_once", "reject_once"].map((kind) => {
          return { kind, name: kind, optionId: kind };
        }),
      });
      await say(`${command}: ${outcome.optionId}. `);
    },
    exitOn: (file) => void waitFor(file).then(() => process.exit(3)),
    waitFor,
    exit(code) {
      console.error("Out of luck.");
      process.stdout.write("", () => process.exit(code));
      return new Promise(() => {});
    },
    async flood(text) {
      for (;;) await say(text.repeat(10_000));
    },
    async garble() {
      for (;;) await new Promise((resolve) => process.stdout.write("x".repeat(1e6), resolve));
    },
  };
  let stopReason = "end_turn";
  for (const [name, value] of JSON.parse(/^\[.*/m.exec(prompt[0].text)[0])) {
    if (name === "stop") stopReason = value;
    else await steps[name](value);
  }
  await update({
    sessionUpdate: "usage_update",
    used: 1,
    size: 9,
    cost: { amount: 0.25, currency: "USD" },
  });
  return { stopReason, usage: { inputTokens: 30, outputTokens: 12, totalTokens: 42 } };
}

async function waitFor(file) {
  while (!existsSync(file)) {
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
}

acp
  .agent({ name: "scripted" })
  .onRequest("initialize", () => ({ protocolVersion: acp.PROTOCOL_VERSION }))
  .onRequest("session/new", () => ({ sessionId: "only" }))
  .onRequest("session/prompt", perform)
  .connect(acp.ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
