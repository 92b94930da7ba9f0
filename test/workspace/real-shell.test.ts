import * as fs from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { processesNamed, tempFolder } from "@/e2e/support/process";
import { WORKSPACE_LIMITS } from "@/lib/domain/files";
import { ProcessSandbox } from "@/lib/platform/node/shell/process-sandbox";
import { realShell } from "@/lib/platform/node/shell/real";
import { DiskFileStore } from "@/lib/platform/node/workspace/disk-file-store";
import { Workspace } from "@/lib/tools/workspace/workspace";
import { onPath } from "@/scripts/test-programs.js";
import { eventually } from "../engine/harness";
import { startWorkspace } from "./support";

async function start(env = {}) {
  const skein = await startWorkspace({ SKEIN_SHELL: "real", ...env });
  await skein.setMode("automatic");
  return skein;
}

test("without bubblewrap, the start fails with the command that installs it", async () => {
  vi.stubEnv("PATH", tempFolder());
  onTestFinished(() => void vi.unstubAllEnvs());
  await expect(start()).rejects.toThrow(/^SKEIN_SHELL: .*apt-get install bubblewrap/);
});

describe.runIf(onPath("bwrap"))("the real shell", () => {
  test("runs nothing until a person approves the command", async () => {
    const { begin, finish, approve, chat, folder } = await startWorkspace({ SKEIN_SHELL: "real" });
    await begin("shell", { command: "echo $BASH" });
    await chat.reaches({ status: "waiting", asks: [{ detail: "echo $BASH" }] });
    expect(fs.existsSync(folder)).toBe(false);
    await approve();
    expect((await finish()).text).toMatch(/\/bin\/bash$/);
  });

  test("reaches a network only if the operator grants it", async () => {
    const reach = ({ model }: Awaited<ReturnType<typeof start>>) =>
      `: </dev/tcp/127.0.0.1/${new URL(model.server.env.OPENAI_BASE_URL).port} && echo reached`;
    const closed = await start();
    expect(await closed.sh(reach(closed))).toMatch(/refused/);
    const open = await start({ SKEIN_SHELL_NETWORK: "true" });
    expect(await open.sh(reach(open))).toBe("reached");
  });

  test("leaves no process after it ends, times out or is stopped", async () => {
    const { sh, begin, chat } = await start();
    const name = `sleeper-${chat.id}`;
    const linger = `setsid bash -c 'exec -a ${name} sleep 300' >/dev/null 2>&1 &`;
    const count = async () => processesNamed(name);
    await begin("shell", { command: `${linger} sleep 300` });
    await eventually(count).toBe(1);
    await chat.stop();
    await eventually(count).toBe(0);
    expect(await sh(`${linger} echo so far; sleep 300`, 1)).toMatch(/past its 1 s.*\nso far/);
    expect(await sh(`${linger} sleep 0.1`)).toBe("[No output]");
    await eventually(count).toBe(0);
  });

  test("a link that it makes takes the file tools nowhere", async () => {
    const { sh, invoke, data } = await start();
    fs.writeFileSync(join(data, "secret"), "the-secret");
    await sh(`ln -s ${data} data; ln -s ${data}/secret soft`);
    expect((await invoke("read_file", { path: "data/secret" })).text).toMatch(/link/);
    expect((await invoke("read_file", { path: "soft" })).text).toMatch(/link/);
    expect((await invoke("search_files", { query: "secret" })).text).toBe("No matches.");
  });

  test("does not show a folder of the server's that lies among the system's", async () => {
    const list = (hidden: string[]) =>
      text(
        new ProcessSandbox(hidden).start(["ls", "/usr/share"], {
          folder: tempFolder(),
          cwd: "",
          readOnly: true,
          network: false,
          stdio: "pipe",
          signal: new AbortController().signal,
        }).stdout!,
      );
    expect(await list([])).not.toBe("");
    expect(await list(["/usr/share"])).toBe("");
  });

  test("is held to the workspace's limits, and can then only make room", async () => {
    const store = new DiskFileStore(tempFolder());
    const limits = { ...WORKSPACE_LIMITS, fileBytes: 10_240, bytes: 25_000 };
    const workspace = new Workspace("chat", { store, limits, register: async () => {} });
    const shell = realShell(new ProcessSandbox([]), store.root, false);
    const { signal } = new AbortController();
    const run = (script: string) =>
      shell.run(workspace, { script, cwd: "", readOnly: false, signal });

    await run("head -c 99999 /dev/zero > a");
    expect(await workspace.stat("a")).toMatchObject({ size: 10_240 });
    expect((await run("cp a b; cp a c; sleep 300")).ending).toMatch(/over its limit of 25 kB/);
    await run("cp a d");
    expect(await workspace.stat("d")).toMatchObject({ size: 0 });
    expect((await run("rm b c")).ending).toBe(0);
    expect((await run("cp a d")).ending).toBe(0);
  });
});
