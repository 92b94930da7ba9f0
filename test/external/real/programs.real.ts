// The real programs, confined, against a model on loopback. `npm run test:external` installs them.
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { processesNamed, ROOT, tempFolder } from "@/e2e/support/process";
import { eventually } from "../../engine/harness";
import type { Speech } from "../../models/vendors";
import { startExternal } from "../support";
import { startEndpoints } from "./endpoints";

const KEY = "a-key-for-the-mock";
const SCORE = { type: "object", properties: { score: { type: "integer" } }, required: ["score"] };

interface Program {
  entry(origin: string): { env: object; [field: string]: unknown };
  /** How its model has it run a command. */
  shell(command: string): [name: string, args: object];
  asks: boolean;
}

const PROGRAMS: Record<string, Program> = {
  opencode: {
    entry: (origin) => ({
      type: "acp",
      command: "opencode",
      args: ["acp"],
      env: {
        OPENCODE_DISABLE_AUTOUPDATE: "1",
        OPENCODE_DISABLE_MODELS_FETCH: "1",
        OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
        OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
        // It fetches its plugin library at the first start.
        npm_config_registry: origin,
        OPENCODE_CONFIG_CONTENT: JSON.stringify({
          share: "disabled",
          enabled_providers: ["mock"],
          model: "mock/small",
          permission: { bash: "ask" },
          provider: {
            mock: {
              npm: "@ai-sdk/openai-compatible",
              options: { baseURL: `${origin}/v1`, apiKey: KEY },
              models: { small: {} },
            },
          },
        }),
      },
    }),
    shell: (command) => ["bash", { command, description: "Runs it" }],
    asks: true,
  },
  codex: {
    entry: (origin) => ({
      type: "codex",
      model: "gpt-5",
      env: { MOCK_KEY: KEY },
      config: {
        model_provider: "mock",
        model_providers: {
          mock: {
            name: "Mock",
            base_url: `${origin}/v1`,
            env_key: "MOCK_KEY",
            wire_api: "responses",
          },
        },
        check_for_update_on_startup: false,
        analytics: { enabled: false },
        feedback: { enabled: false },
        otel: { metrics_exporter: "none" },
        features: { apps: false, plugins: false, remote_plugin: false },
      },
    }),
    shell: (cmd) => ["exec_command", { cmd }],
    asks: false,
  },
  claude: {
    entry: (origin) => ({
      type: "claude-code",
      model: "claude-sonnet-4-5",
      env: {
        ANTHROPIC_BASE_URL: origin,
        ANTHROPIC_API_KEY: KEY,
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
        DISABLE_TELEMETRY: "1",
        DISABLE_ERROR_REPORTING: "1",
        DISABLE_AUTOUPDATER: "1",
      },
    }),
    shell: (command) => ["Bash", { command }],
    asks: true,
  },
};

describe.each(Object.entries(PROGRAMS))("%s", (name, program) => {
  /** Its model runs the command, and then answers with a score if it was asked for one. */
  async function start(command: string, trusted: boolean) {
    const endpoints = await startEndpoints((body): Speech => {
      if (!/"tool_result"|"function_call_output"|"role":"tool"/.test(body)) {
        return { text: "One moment.", calls: [program.shell(command)] };
      }
      return { text: body.includes("fits this JSON Schema") ? '{"score":7}' : "Done." };
    });
    const entry = program.entry(endpoints.origin);
    // A trusted program would find the settings and sign-ins of whoever runs the tests.
    const env = { ...entry.env, ...endpoints.env, ...(trusted && { HOME: tempFolder() }) };
    const skein = await startExternal({ [name]: { ...entry, env, trusted, startSeconds: 90 } });
    symlinkSync(join(ROOT, ".external-agents"), join(skein.data, "agents"));
    return { ...skein, strays: endpoints.strays };
  }

  test("confined, it writes in the workspace, fits a schema, reports usage and calls nobody else", async () => {
    const skein = await start("echo made > made.txt", false);
    const child = await skein.start("Make a file.", { schema: SCORE });
    if (program.asks) {
      expect((await skein.asked()).detail).toContain("echo made");
      await skein.answer({ allow: true });
    }
    const ended = await child.ends();
    expect(ended).toMatchObject({ error: null, status: "completed", result: { score: 7 } });
    expect(ended.usage.inputTokens).toBeGreaterThanOrEqual(1_000);
    expect(skein.onDisk("made.txt")).toBe("made\n");
    expect(skein.strays).toEqual([]);
  });

  test.runIf(program.asks)("a command that a person refuses is not run", async () => {
    const skein = await start("echo made > made.txt", false);
    const child = await skein.start("Make a file.");
    await skein.answer({ allow: false });
    await child.ends();
    expect(() => skein.onDisk("made.txt")).toThrow(/ENOENT/);
  });

  test("trusted, its command ends when it is stopped", async () => {
    const marker = `external-${crypto.randomUUID()}`;
    const skein = await start(`bash -c 'exec -a ${marker} sleep 300'`, true);
    await skein.setMode("automatic");
    const child = await skein.start("Wait.");
    await eventually(() => processesNamed(marker)).toBe(1);
    await skein.session(child.id).stop();
    expect(await child.ends()).toMatchObject({ status: "cancelled" });
    await eventually(() => processesNamed(marker)).toBe(0);
    expect(skein.strays).toEqual([]);
  });
});
