import type { RequestListener } from "node:http";
import { Readable } from "node:stream";
import { setImmediate } from "node:timers/promises";
import { createGzip } from "node:zlib";
import type { Reply, ReplyPart } from "@/e2e/support/model";
import { script } from "@/e2e/support/scripted-agent";

/** What a model does to go past a limit, and what its chat must then hold. */
export type Excess = [name: string, reply: () => Reply, outcome: RegExp];

const x = (length: number): string => "x".repeat(length);

async function* endless(part: ReplyPart): AsyncIterable<ReplyPart> {
  for (;;) yield await setImmediate(part);
}

/** Never ends its answer, except at `/loop`, which redirects to itself. */
export const floodingSite: RequestListener = ({ url }, response) => {
  if (url === "/loop") return void response.writeHead(302, { location: url }).end();
  const flood = Readable.from(
    (function* () {
      for (;;) yield x(100_000);
    })(),
  );
  response.setHeader("content-type", "text/plain");
  if (url !== "/gzip") return void flood.pipe(response);
  flood.pipe(createGzip()).pipe(response.setHeader("content-encoding", "gzip"));
};

export function excessiveReplies(site: string): Excess[] {
  const tool = (name: string, called: string, args: object, outcome: RegExp): Excess => [
    name,
    () => ({ calls: [[called, args]] }),
    outcome,
  ];
  const workflow = (name: string, source: string, outcome: RegExp): Excess =>
    tool(`A workflow's ${name}`, "workflow", { script: source }, outcome);
  const external = (name: string, task: string, outcome: RegExp): Excess =>
    tool(`An external agent's ${name}`, "delegate", { provider: "scripted", task }, outcome);
  const hoard = 'x=$(printf "%9000000s"); for i in $(seq 500); do declare "v$i=${x^^}$i"; done';

  return [
    ["Endless text", () => endless(x(2_000)), /over 600,000 characters/],
    ["Endless reasoning", () => endless({ reasoning: x(2_000) }), /over 600,000 characters/],
    ["Endless calls", () => endless({ calls: [["shell", x(2_000)]] }), /over 600,000 characters/],
    ["Endless empty frames", () => endless({ raw: "data: {}\n\n".repeat(500) }), /without end/],
    ["Endless comments", () => endless({ raw: ": wait\n".repeat(500) }), /without end/],
    ["One endless line", () => endless({ raw: `data: ${x(50_000)}` }), /was cut off/],
    tool("A question", "ask_user", { question: x(4_001) }, /4,000/),
    tool(
      "A question's options",
      "ask_user",
      { question: "A", options: x(11).split("") },
      /options.*10/,
    ),
    tool("A file's name", "write_file", { path: x(256), content: "" }, /255 bytes/),
    tool("A pattern", "search_files", { query: x(501) }, /500/),
    tool("A pattern's program", "search_files", { query: "a{999}b{999}c{999}" }, /too complex/),
    tool("A command", "shell", { command: x(100_001) }, /100,000/),
    tool("A command's time", "shell", { command: "sleep 100", timeout: 1 }, /Ended/),
    tool(
      "A command's output",
      "shell",
      { command: 'x=$(printf "%3000000s" .); echo "$x$x"' },
      /4 MB/,
    ),
    tool("A command's memory", "shell", { command: hoard }, /256 MB/),
    tool("A fetch", "web_fetch", { url: site }, /5 MB|5,000,000/),
    tool("A fetch, decompressed", "web_fetch", { url: `${site}/gzip` }, /5 MB|5,000,000/),
    tool("A fetch's redirects", "web_fetch", { url: `${site}/loop` }, /5 (redirects|times)/),
    tool("An MCP server's bytes", "mcp__unruly__bytes", {}, /10,000,000 bytes/),
    tool("An MCP server's messages", "mcp__unruly__lines", {}, /5,000 messages/),
    external("answer", script(["flood", "ab"]), /600,000 characters/),
    external("output", script(["garble"]), /byte limit/),
    workflow("computing", "for (;;);", /100,000,000 steps|30 s/),
    workflow("memory", "const a = []; for (;;) a.push(new Array(1e5).fill(1));", /64 MB/),
    workflow("stack", "const f = () => 1 + f(); f();", /stack overflow/),
    workflow("calls", "for (;;) agent('x');", /10,000 calls/),
    workflow("phases", "for (let n = 0; ; n++) phase('p' + n);", /50 phases/),
    workflow("log", "const line = 'x'.repeat(1e4); for (;;) log(line);", /100,000,000 steps|30 s/),
    workflow("result", "return 'x'.repeat(6e6);", /of 50000\d\d characters/),
  ];
}
