// The bridge: a process of its own, which runs one adapter beside one external agent. So no SDK
// is loaded into the server, and whatever an SDK starts is confined and ended with the rest.
import { delimiter } from "node:path";
import { createInterface } from "node:readline";
import { messageOf } from "@/lib/domain/problem";
import { withoutSecrets } from "@/lib/tools/mcp/secrets";
import { runAcp } from "../external/adapters/acp";
import { runClaudeCode } from "../external/adapters/claude-code";
import { runCodex } from "../external/adapters/codex";
import { runDsh } from "../external/adapters/dsh";
import { followDescendants } from "../external/descendants";
import type { BridgeJob, PermissionAnswer } from "../external/messages";
import { Reporter } from "../external/reporter";

function runAdapter({ entry, prompt, sdk }: BridgeJob, reporter: Reporter): Promise<void> {
  if (entry.type === "acp") return runAcp(entry, prompt, reporter);
  if (entry.type === "dsh") return runDsh(entry, prompt, reporter);
  if (entry.type === "codex") return runCodex(entry, prompt, reporter, sdk!);
  return runClaudeCode(entry, prompt, reporter, sdk!);
}

function begin(job: BridgeJob): Reporter {
  const { entry, path } = job;
  Object.assign(process.env, { PATH: [process.env.PATH, ...path].join(delimiter) }, entry.env);
  const target = JSON.stringify("args" in entry ? entry.args : []);
  const reporter = new Reporter(
    (message) => process.stdout.write(`${JSON.stringify(message)}\n`),
    (text) => withoutSecrets(text, { transport: "stdio", target, values: entry.env }),
  );
  const fail = (error: unknown): void => reporter.end("error", messageOf(error));
  process.on("uncaughtException", fail);
  runAdapter(job, reporter).then(() => fail("It ended in the middle of its task."), fail);
  return reporter;
}

process.on("exit", followDescendants());
process.on("SIGTERM", () => process.exit());
process.stdout.on("error", () => process.exit());

let reporter: Reporter | undefined;
createInterface({ input: process.stdin })
  .on("close", () => process.exit())
  .on("line", (line) => {
    if (reporter) reporter.answer(JSON.parse(line) as PermissionAnswer);
    else reporter = begin(JSON.parse(line) as BridgeJob);
  });
