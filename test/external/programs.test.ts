import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { processesNamed, ROOT, tempFolder } from "@/e2e/support/process";
import { OPERATOR } from "@/lib/domain/principal";
import { readOperatorFile } from "@/lib/platform/node/operator-file";
import { onPath } from "@/scripts/test-programs.js";
import { eventually } from "../engine/harness";
import { FOR_EVER, script, SCRIPTED, startExternal, TRUSTED } from "./support";

const canConfine = Boolean(onPath("bwrap"));
const newName = () => `external-${crypto.randomUUID()}`;

describe.each(canConfine ? [true, false] : [true])("with trusted: %s", (trusted) => {
  test.runIf(process.platform === "linux")(
    "Stop and deletion end all that a wrapper started",
    async () => {
      const args = ["-c", '"$@"; echo over', "sh", SCRIPTED.command, ...SCRIPTED.args];
      const skein = await startExternal({ wrapped: { ...SCRIPTED, command: "sh", args, trusted } });
      const [stopped, deleted] = [newName(), newName()];
      const child = await skein.start(script(["leave", stopped], FOR_EVER));
      const waiting = await skein.start(script(["leave", deleted], ["ask", "rm"]));
      await waiting.reaches({ status: "waiting" });
      await eventually(() => [stopped, deleted].map(processesNamed)).toEqual([1, 1]);
      await skein.session(child.id).stop();
      await eventually(() => [stopped, deleted].map(processesNamed)).toEqual([0, 1]);
      await skein.chats().remove(OPERATOR, skein.chat.id);
      await eventually(() => processesNamed(deleted)).toBe(0);
    },
  );

  test("it works in the workspace, with its own environment and none of the server's", async () => {
    vi.stubEnv("OPENAI_API_KEY", "of-the-server");
    onTestFinished(() => void vi.unstubAllEnvs());
    const env = { COLOUR: "teal", CODER_TOKEN: "a-secret-token" };
    const skein = await startExternal({ coder: { ...SCRIPTED, trusted, env } });
    const { result } = (await (await skein.start(script(["sh", "env | tee seen"]))).ends()) as any;
    expect(skein.onDisk("seen")).toContain("CODER_TOKEN=a-secret-token");
    expect(result.summary).toContain("COLOUR=teal");
    expect(result.summary).toContain("CODER_TOKEN=[hidden]");
    expect(result.summary).not.toContain("of-the-server");
  });
});

test.runIf(canConfine)(
  "confined, it cannot read the server's files, even beneath a folder that it may read",
  async () => {
    const shown = tempFolder();
    fs.writeFileSync(join(shown, "notes"), "");
    const readable = [...SCRIPTED.readable, shown, join(ROOT, "..")];
    const skein = await startExternal({ coder: { ...SCRIPTED, readable } });
    const files = [join(shown, "notes"), join(skein.data, "skein.json"), join(ROOT, "README.md")];
    const look = `ls ${files.join(" ")} 2>/dev/null; touch ${shown}/new 2>/dev/null || echo unchanged`;
    const child = await skein.start(script(["sh", look]));
    expect(await child.ends()).toMatchObject({ result: { summary: `${files[0]}\nunchanged\n` } });
  },
);

test("one that never answers the handshake fails by its deadline, by name, and is ended", async () => {
  const name = newName();
  const args = ["-c", `exec -a ${name} sleep 300`];
  const skein = await startExternal({
    mute: { ...TRUSTED, command: "bash", args, startSeconds: 1 },
  });
  const child = await skein.start("Anything.");
  expect((await child.ends()).error).toMatch(/bash" did not answer within 1 s/);
  await eventually(() => processesNamed(name)).toBe(0);
});

test("an exit after text and a pending call fails it with the code, in one notice", async () => {
  const skein = await startExternal({ coder: TRUSTED });
  const child = await skein.start(script(["say", "So far."], ["tool", "make"], ["exit", 7]));
  expect(await child.ends()).toMatchObject({
    status: "failed",
    tail: "So far.",
    error: expect.stringMatching(/exited with code 7\. Out of luck/),
  });
  await skein.chat.rests();
  expect(await skein.chat.notices()).toHaveLength(1);
  expect(skein.engine().inUse()).toEqual({ slots: 0, runtimes: 0 });
});

test("floods, silence and a refusal each end it with their reason", async () => {
  const skein = await startExternal({ coder: TRUSTED });
  const tasks = [
    script(["flood", "ab"]),
    script(["garble"]),
    script(),
    script(["stop", "refusal"]),
  ];
  expect(
    await Promise.all(tasks.map(async (task) => (await skein.start(task)).ends())),
  ).toMatchObject([
    { stopReason: "max-tokens", error: "Its answer went past 600,000 characters." },
    { stopReason: "error", error: expect.stringMatching(/byte limit/) },
    { stopReason: "error", error: "It ended without an answer." },
    { stopReason: "refusal" },
  ]);
});

test("a missing package or program gives the command that installs it", async () => {
  const skein = await startExternal({
    codex: { type: "codex" },
    claude: { type: "claude-code" },
    dsh: { type: "dsh" },
    opencode: { type: "acp", command: "opencode" },
  });
  vi.stubEnv("PATH", tempFolder());
  onTestFinished(() => void vi.unstubAllEnvs());
  const errorOf = async (provider: string) =>
    (await (await skein.start("Go.", { provider })).ends()).error;
  expect(await errorOf("codex")).toContain("npm install --prefix agents @openai/codex-sdk");
  expect(await errorOf("claude")).toContain("--prefix agents @anthropic-ai/claude-agent-sdk");
  expect(await errorOf("opencode")).toContain("npm install --prefix agents opencode-ai");
  expect(await errorOf("dsh")).toContain("pip install --pre deepseek-harness-runtime-bin");
});

test("DeepSeek Harness's protocol gives a result, usage and each kind of ending", async () => {
  const args = [join(import.meta.dirname, "dsh-runtime.js")];
  const skein = await startExternal({
    dsh: { type: "dsh", command: "node", args, model: "small", trusted: true },
  });
  const kinds = ["completed", "error", "max-tokens"];
  expect(
    await Promise.all(kinds.map(async (kind) => (await skein.start(kind)).ends())),
  ).toMatchObject([
    {
      model: "small",
      result: { summary: `Ran on deepseek-official/small in ${fs.realpathSync(skein.folder)}.` },
      usage: { inputTokens: 30, cachedTokens: 10, outputTokens: 4, cost: null },
    },
    { stopReason: "error", error: "No credit" },
    { stopReason: "max-tokens" },
  ]);
});

test.each([
  [{ fork: { type: "codex" } }, /externalAgents\.fork: .*not "spawn" or "fork"/],
  [{ coder: { type: "acp" } }, /externalAgents\.coder\.command: must name a program/],
  [{ coder: { type: "gemini" } }, /externalAgents\.coder\.type/],
  [{ coder: { type: "codex", readable: ["here"] } }, /readable\.0: must be an absolute path/],
])("skein.json names the field that is wrong in %j", (externalAgents, message) => {
  const data = tempFolder();
  fs.writeFileSync(join(data, "skein.json"), JSON.stringify({ externalAgents }));
  expect(() => readOperatorFile(data)).toThrow(message);
});
