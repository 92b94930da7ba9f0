import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { ROOT, tempFolder } from "@/e2e/support/process";
import type { ToolResultPart } from "@/lib/domain/message";
import { OPERATOR } from "@/lib/domain/principal";
import { log } from "@/lib/platform/common/console-log";
import { chartChecker } from "@/lib/platform/node/chart-checker";
import { parseSettings } from "@/lib/platform/node/settings";
import { replyReviewer } from "@/lib/tools/replies/reviewer";
import { call, startSkein, type Scripts, type TestSession } from "../engine/harness";
import { sandbox } from "../workflows/support";
import { workspacesIn } from "./open";

/** The engine with the workspace's tools, as the server opens them. */
export async function startWorkspace(
  env: Record<string, string> = {},
  scripts: Scripts = {},
  options: Parameters<typeof startSkein>[1] = {},
) {
  const data = tempFolder();
  const settings = parseSettings({ SKEIN_DATA: data, ...env });
  let opened: ReturnType<typeof workspacesIn>;
  const skein = await startSkein(scripts, {
    ...options,
    deps(store, isDead) {
      // A crash cuts short the removals under way, which the next start finishes.
      opened = workspacesIn(settings, store, (...entry) => isDead() || log(...entry));
      const { tools, workspaces, documents } = opened;
      return {
        tools,
        workspaces,
        workflowFiles: opened.workflowFiles,
        documents,
        sandbox,
        reviewReply: replyReviewer(workspaces, log, chartChecker(ROOT)),
        applyChanges: (trial) => workspaces.copyOf(trial).apply(),
        readImage: (agent, file) => workspaces.usedBy(agent).snapshots.read(file),
      };
    },
  });
  const { chat, model } = skein;
  const folder = join(data, "workspaces", chat.id, "files");

  async function lastResult(session: TestSession = chat) {
    const { parts, notes } = (await session.messages()).findLast(({ role }) => role === "tool")!;
    return { ...(parts[0] as ToolResultPart), notes };
  }

  /** Has the chat's agent call a tool, without waiting for its answer. */
  async function begin(name: string, args: object) {
    await chat.send("Go on.");
    await model.answer("chat", call(name, args));
  }

  async function finish() {
    const request = await model.answer("chat", "Done.");
    await chat.rests();
    const result = await lastResult();
    expect(request.toolAnswers.at(-1)).toContain(result.text);
    return result;
  }

  const invoke = (name: string, args: object = {}) => begin(name, args).then(finish);
  return {
    ...skein,
    data,
    folder,
    begin,
    finish,
    invoke,
    lastResult,
    storedSnapshots: () => fs.readdirSync(join(data, "workspaces", ".snapshots")),
    documents: () => opened.documents,
    workspaces: () => opened.workspaces,
    text: async (name: string, args: object = {}) => (await invoke(name, args)).text,
    sh: async (command: string, timeout?: number) =>
      (await invoke("shell", { command, timeout })).text,
    setMode: (mode: "read-only" | "automatic") =>
      skein.engine().approvals.change(OPERATOR, chat.id, { mode }),
    approve: async () => {
      await chat.reaches({ openAsks: 1 });
      const [ask] = (await chat.state()).asks;
      await skein
        .engine()
        .approvals.answer(OPERATOR, chat.id, ask!.id, { allow: true, reach: "once" });
    },
    onDisk: (path: string) => fs.readFileSync(join(folder, path), "utf8"),
    put: (files: Record<string, string | Uint8Array>) => {
      for (const [path, content] of Object.entries(files)) {
        fs.mkdirSync(dirname(join(folder, path)), { recursive: true });
        fs.writeFileSync(join(folder, path), content);
      }
    },
  };
}
