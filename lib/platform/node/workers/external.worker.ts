// The bridge: a process of its own, which runs one adapter beside one external agent. So no SDK
// is loaded into the server, and whatever an SDK starts is confined and ended with the rest.
import { delimiter } from "node:path";
import { createInterface } from "node:readline";
import { redactSecrets } from "@/lib/tools/mcp/secrets";
import { assert } from "@/lib/util/assert";
import { errorMessage } from "@/lib/util/problem";
import { runAcp } from "../external/adapters/acp";
import { runClaudeCode } from "../external/adapters/claude-code";
import { runCodex } from "../external/adapters/codex";
import { runDsh } from "../external/adapters/dsh";
import { trackDescendants } from "../external/descendants";
import type { BridgeJob, PermissionAnswer } from "../external/messages";
import { BridgeReporter } from "../external/reporter";

function runAdapter({ entry, prompt, sdk }: BridgeJob, reporter: BridgeReporter): Promise<void> {
  if (entry.type === "acp") return runAcp(entry, prompt, reporter);
  if (entry.type === "dsh") return runDsh(entry, prompt, reporter);
  assert(sdk, "the server finds the SDK before it starts a bridge");
  if (entry.type === "codex") return runCodex(entry, prompt, reporter, sdk);
  return runClaudeCode(entry, prompt, reporter, sdk);
}

function begin(job: BridgeJob): BridgeReporter {
  const { entry, path } = job;
  Object.assign(process.env, { PATH: [process.env.PATH, ...path].join(delimiter) }, entry.env);
  const target = JSON.stringify("args" in entry ? entry.args : []);
  const reporter = new BridgeReporter(
    (message) => process.stdout.write(`${JSON.stringify(message)}\n`),
    (text) => redactSecrets(text, { transport: "stdio", target, values: entry.env }),
  );
  const fail = (error: unknown): void => reporter.end("error", errorMessage(error));
  process.on("uncaughtException", fail);
  runAdapter(job, reporter).then(() => fail("It ended in the middle of its task."), fail);
  return reporter;
}

process.on("exit", trackDescendants());
process.on("SIGTERM", () => process.exit());
process.stdout.on("error", () => process.exit());

let reporter: BridgeReporter | undefined;
createInterface({ input: process.stdin })
  .on("close", () => process.exit())
  .on("line", (line) => {
    if (reporter) reporter.resolvePermission(JSON.parse(line) as PermissionAnswer);
    else reporter = begin(JSON.parse(line) as BridgeJob);
  });
