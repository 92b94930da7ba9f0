import * as fs from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { ROOT, tempFolder } from "@/e2e/support/process";
import type { ApprovalMode } from "@/lib/domain/asks";
import type { Limits } from "@/lib/domain/limits";
import { OPERATOR } from "@/lib/domain/principal";
import type { NewAnswer, NewChild } from "@/lib/domain/requests";
import { log } from "@/lib/platform/common/console-log";
import { chartChecker } from "@/lib/platform/node/chart-checker";
import { openExternalAgents } from "@/lib/platform/node/external/open";
import { parseSettings } from "@/lib/platform/node/settings";
import { replyReviewer } from "@/lib/tools/replies/reviewer";
import type { Workspaces } from "@/lib/tools/workspace/workspaces";
import { eventually, startSkein } from "../engine/harness";
import { reader } from "../recipes/support";
import { workspacesIn } from "../workspace/open";

export * from "@/e2e/support/scripted-agent";

/** The engine with these `externalAgents`, opened as the server opens them. */
export async function startExternal(externalAgents: object, limits: Partial<Limits> = {}) {
  const data = tempFolder();
  /** Applies from the next start. */
  const configure = (entries: object) =>
    fs.writeFileSync(join(data, "skein.json"), JSON.stringify({ externalAgents: entries }));
  configure(externalAgents);
  let workspaces: Workspaces;
  const skein = await startSkein(
    { chat: ({ notices }) => (notices.length > 0 ? "Noted." : undefined) },
    {
      limits,
      deps(store) {
        const settings = parseSettings({ SKEIN_DATA: data });
        ({ workspaces } = workspacesIn(settings, store));
        return {
          externalAgents: openExternalAgents(settings, ROOT, workspaces),
          reviewReply: replyReviewer(workspaces, log, chartChecker(ROOT)),
          recipeReader: reader,
        };
      },
    },
  );
  onTestFinished(() => workspaces.whenRemovalsDone());
  const { chat } = skein;
  const folder = join(data, "workspaces", chat.id, "files");
  const provider = Object.keys(externalAgents)[0];

  function childAt(id: string) {
    const card = async () => (await chat.snapshot()).cards.find((one) => one.id === id)!;
    const state = async () => (await chat.children()).find((one) => one.id === id) ?? card();
    return {
      id,
      state,
      reaches: (expected: object) => eventually(state).toMatchObject(expected),
      async ends() {
        await eventually(async () => (await state()).stopReason).not.toBeNull();
        return state();
      },
    };
  }

  async function asked() {
    await chat.reaches({ openAsks: 1 });
    return (await chat.state()).asks[0]!;
  }

  return {
    ...skein,
    configure,
    data,
    folder,
    childAt,
    asked,
    /** As a person, of the first agent unless another is named. */
    async start(task: string, options: Partial<NewChild> = {}) {
      return childAt((await chat.start("Outside", { provider, task, ...options })).id);
    },
    answer: async (answer: Partial<NewAnswer>) => {
      const whole = { allow: true, reach: "once" as const, ...answer };
      await skein.engine().approvals.answer(OPERATOR, chat.id, (await asked()).id, whole);
    },
    setMode: (mode: ApprovalMode) => skein.engine().approvals.change(OPERATOR, chat.id, { mode }),
    onDisk: (path: string) => fs.readFileSync(join(folder, path), "utf8"),
    put: (path: string) => fs.writeFileSync(join(folder, path), ""),
  };
}
