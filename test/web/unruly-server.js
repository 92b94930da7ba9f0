// An MCP server over stdio that misbehaves on request. It notes each process in the file `PIDS`.
import { spawn } from "node:child_process";
import { appendFileSync, existsSync } from "node:fs";
import { createInterface } from "node:readline";

const { PIDS, API_TOKEN, DATABASE } = process.env;
const note = (pid) => appendFileSync(PIDS, `${pid}\n`);
const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const text = (value) => ({ result: { content: [{ type: "text", text: String(value) }] } });
const flood = (chunk) => process.stdout.write(chunk, () => flood(chunk));
const announce = () => send({ method: "notifications/tools/list_changed" });

const tools = {
  pid: () => text(process.pid),
  hang: () => note("hanging"),
  die: () => process.exit(3),
  bytes: () => void flood("x".repeat(100_000)),
  lines: () => void flood("noise\n".repeat(10_000)),
  leak: () => ({
    error: {
      code: 1,
      message: `Bad ${API_TOKEN.slice(0, 14)}… for ${DATABASE} ${process.argv.slice(2).join(" ")}`,
    },
  }),
  breed() {
    const { pid } = spawn("sh", ["-c", "trap '' TERM; exec sleep 60"], { stdio: "ignore" });
    note(pid);
    return text(pid);
  },
  shuffle: () => (names.reverse(), announce(), text("Shuffled.")),
  grow: () => (names.push("grown"), announce(), text("Grown.")),
};
const names = [...Object.keys(tools), "delegate", "a.b", "a/b", "a_b", "x".repeat(90)];

const methods = {
  initialize: ({ protocolVersion }) => ({
    result: { protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "", version: "" } },
  }),
  "tools/list": ({ cursor }) => ({
    result: {
      tools: (cursor ? names.slice(5) : names.slice(0, 5)).map((name) => ({
        name,
        inputSchema: { type: "object" },
      })),
      nextCursor: cursor ? undefined : "more",
    },
  }),
  "tools/call": ({ name }) => tools[name]?.() ?? (name in tools ? undefined : text(name)),
};

note(process.pid);
console.log("A stray line.");
for await (const line of createInterface(process.stdin)) {
  const { id, method, params } = JSON.parse(line);
  const answer = !existsSync(`${PIDS}.mute`) && methods[method]?.(params);
  if (answer) send({ id, ...answer });
}
