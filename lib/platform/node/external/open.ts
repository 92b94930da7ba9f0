import { join } from "node:path";
import type { ExternalAgent, ExternalEnding, ExternalJob } from "@/lib/activations/external/agent";
import { settingsAmong } from "@/lib/tools/mcp/secret-values";
import type { Workspaces } from "@/lib/tools/workspace/workspaces";
import { shortDigestOf } from "@/lib/util/digest";
import type { Settings } from "../settings";
import type { ProcessSandbox } from "../shell/process-sandbox";
import { createSandbox, workspacesFolder } from "../workspace/open";
import { watchWorkspaceLimits } from "../workspace/watch-limits";
import { runBridgeJob, type Bridge } from "./bridge";
import type { ExternalAgentConfig } from "./config";
import { findInstallation } from "./installation";
import { launchConfined, launchTrusted } from "./launch";

const RECOUNT_MS = 5_000;

const DESCRIPTIONS: Record<ExternalAgentConfig["type"], string> = {
  acp: "A coding agent.",
  dsh: "DeepSeek Harness, a coding agent.",
  codex: "OpenAI's Codex, a coding agent.",
  "claude-code": "Anthropic's Claude Code, a coding agent.",
};

/** The agents that skein.json names. Nothing is looked for or loaded until one is started. */
export function openExternalAgents(
  settings: Settings,
  root: string,
  workspaces: Workspaces,
): ExternalAgent[] {
  let sandbox: ProcessSandbox | undefined;

  async function run(named: ExternalAgentConfig, job: ExternalJob): Promise<ExternalEnding> {
    const { files, ...found } = findInstallation(named, join(settings.dataFolder, "agents"));
    const workspace = workspaces.usedBy(job.child);
    const overLimit = new AbortController();
    const { check } = await watchWorkspaceLimits(workspace, overLimit);
    const cwd = (await workspace.stat(job.cwd))?.kind === "folder" ? job.cwd : "";
    const paths = { root, cwd, folder: join(workspacesFolder(settings), workspace.location) };
    job.signal.throwIfAborted();
    const bridge: Bridge = named.trusted
      ? launchTrusted(paths)
      : launchConfined((sandbox ??= createSandbox(settings, root)), paths, files);
    const recounts = setInterval(() => void check(), RECOUNT_MS);
    try {
      const signal = AbortSignal.any([job.signal, overLimit.signal]);
      return await runBridgeJob(bridge, { ...found, prompt: job.prompt }, { ...job, signal });
    } finally {
      clearInterval(recounts);
      await bridge.end();
      await check();
    }
  }

  return Object.entries(settings.operatorFile.externalAgents)
    .filter(([, { disabled }]) => !disabled)
    .map(([name, entry]) => ({
      name,
      identity: identityOf(entry),
      description: entry.description ?? DESCRIPTIONS[entry.type],
      trusted: entry.trusted,
      run: (job) => run(entry, job),
    }));
}

/** Its settings count too, since they can send the workspace to another host or open more paths. */
function identityOf(entry: ExternalAgentConfig): string {
  const { description: _, startSeconds: __, env, ...program } = entry;
  return shortDigestOf(JSON.stringify([program, settingsAmong(env)]));
}
