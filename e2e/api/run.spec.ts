import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { startFanOut } from "../support/fan-out";
import { startModel } from "../support/model";
import { endProcesses, skein, startProcess, tempFolder, type Env } from "../support/process";
import { startServer } from "../support/server";

const ANSWER = "Results: found-north found-south";

let model: { close(): Promise<void> } | undefined;
test.afterEach(async () => {
  await endProcesses();
  await model?.close();
  model = undefined;
});

const fanOut = async () => (model = await startFanOut(["north", "south"]));
const scripted = async (script: Parameters<typeof startModel>[0]) =>
  (model = await startModel(script));

const runIn = (dataDir: string, env: Env, args: string[], stdin?: string) =>
  startProcess(skein("run", ...args), { env: { ...env, SKEIN_DATA: dataDir }, stdin });

for (const way of ["by itself", "through a server"]) {
  /** Through a server, the command is given no model, so it cannot have done the work itself. */
  async function prepare(env: Env) {
    const dataDir = tempFolder();
    const server = way === "by itself" ? null : await startServer({ dataDir, env });
    return {
      run: (args: string[], stdin?: string) => runIn(dataDir, server ? {} : env, args, stdin),
      /** A server on the same data, to see what the command left behind. */
      inspect: async () => server ?? startServer({ dataDir, env }),
    };
  }

  test.describe(`skein run ${way}`, () => {
    test("shows progress, waits for the children, and prints only the last answer", async () => {
      const { env, held } = await fanOut();
      const command = (await prepare(env)).run(["Survey both"]);
      await command.waitFor(/\[running\] south/);
      expect(command.printed.stdout).toBe("");
      held.open();

      const { code, stdout, stderr } = await command.ended;
      expect({ code, stdout }).toEqual({ code: 0, stdout: `${ANSWER}\n` });
      expect(stderr).toContain("[completed] north\n");
      expect(stderr).toContain("Children: 2 completed.\n");
      expect(/http:\S+\/s\/\w+/.test(stderr)).toBe(way === "through a server");
    });

    test("takes the task from stdin, and prints the whole tree as JSON", async () => {
      const { env, held, requests } = await fanOut();
      held.open();
      const { run } = await prepare(env);
      const { code, stdout } = await run(["--json"], "\ufeffSurvey\r\nboth 日本\r\n").ended;

      expect(code).toBe(0);
      expect(requests[0]!.firstUser).toContain("Survey\nboth 日本");
      expect(JSON.parse(stdout)).toMatchObject({
        status: "idle",
        answer: ANSWER,
        children: [
          { label: "north", status: "completed", result: { summary: "found-north" }, children: [] },
          { label: "south", status: "completed", result: { summary: "found-south" }, children: [] },
        ],
      });
    });

    test("Ctrl-C cancels the whole tree for good, and exits with 130", async () => {
      const { env, childRequests } = await fanOut();
      const { run, inspect } = await prepare(env);
      const command = run(["--json", "Survey both"]);
      await expect.poll(() => childRequests().length).toBe(2);

      const { code, stdout } = await command.kill("SIGINT", "group");
      expect(code).toBe(130);
      const { id, answer } = JSON.parse(stdout);
      expect(answer).toBeNull();
      const { children } = await (await inspect()).json(`/api/sessions/${id}/children`);
      expect(children).toMatchObject([{ status: "cancelled" }, { status: "cancelled" }]);
    });

    test("a failed turn exits with 1 and the model's error", async () => {
      const { env } = await scripted(() => ({
        status: 400,
        body: { error: { message: "Unknown model" } },
      }));
      const ended = await (await prepare(env)).run(["Hello"]).ended;
      expect(ended).toMatchObject({
        code: 1,
        stdout: "",
        stderr: expect.stringContaining("Unknown model"),
      });
    });

    test("a spent budget exits with 3, and half an answer is not printed as the answer", async () => {
      const { env, held } = await fanOut();
      held.open();
      const ended = await (await prepare({ ...env, SKEIN_BUDGET_CALLS: 2 })).run(["Go"]).ended;
      expect(ended).toMatchObject({
        code: 3,
        stdout: "",
        stderr: expect.stringMatching(/budget/i),
      });
    });

    test("a reached cap exits with 3, and says which", async () => {
      const { env, held } = await fanOut();
      held.open();
      const ended = await (await prepare({ ...env, SKEIN_DAILY_TOKENS: 100 })).run(["Go"]).ended;
      expect(ended).toMatchObject({
        code: 3,
        stdout: "",
        stderr: expect.stringContaining("daily cap of 100 tokens"),
      });
    });

    test("with no model it exits with 1, says what to set, and leaves no empty chat", async () => {
      const { run, inspect } = await prepare({});
      const { code, stderr } = await run(["Hello"]).ended;
      expect(stderr).toContain("SKEIN_MODEL");
      expect(code).toBe(1);
      expect((await (await inspect()).json("/api/sessions")).sessions).toEqual([]);
    });
  });
}

test("it says that it waits for the model, and exits with 3 and the cause when the chat pauses", async () => {
  let failure = { status: 503, body: "Out to lunch" };
  const { env } = await scripted(() => failure);
  const command = runIn(tempFolder(), env, ["Hello"]);
  await command.waitFor(/Waiting for the model.*Out to lunch/);
  failure = { status: 402, body: "Pay first" };
  expect(await command.ended).toMatchObject({
    code: 3,
    stdout: "",
    stderr: expect.stringMatching(/skein: .*no credit.*Pay first/),
  });
});

test("model text never reaches the terminal as a control sequence", async () => {
  const hostile = "a\u001b[2J\u001b]0;title\u0007\u009b1m\rb";
  const { env } = await scripted(({ firstUser, called }) => {
    if (firstUser.includes("Fail")) return { status: 400, body: { error: { message: hostile } } };
    if (called.length > 0) return hostile;
    return { calls: [["delegate", { label: hostile, task: "Fail" }]] };
  });
  const { code, stdout, stderr } = await runIn(tempFolder(), env, ["Go"]).ended;
  expect(code).toBe(0);
  expect(stdout).toContain("title");
  expect(stderr).toMatch(/\[failed\] .*title/);
  expect(stdout + stderr).not.toMatch(/[^\P{Cc}\n]/u);
});

test("a long answer arrives whole through a pipe", async () => {
  const answer = "word ".repeat(60_000).trim();
  const { env } = await scripted(() => answer);
  expect((await runIn(tempFolder(), env, ["Go"]).ended).stdout).toBe(`${answer}\n`);
});

for (const signal of ["SIGKILL", "SIGTERM"] as const) {
  test(`skein run carries on when its server gets ${signal} and starts again`, async () => {
    const { env, held } = await fanOut();
    const server = await startServer({ env });
    const command = runIn(server.dataDir, {}, ["Survey both"]);
    await command.waitFor(/\[running\] south/);

    await server.kill(signal);
    await command.waitFor(/Waiting for the server/);
    held.open();
    await server.restart();
    expect(await command.ended).toMatchObject({ code: 0, stdout: `${ANSWER}\n` });
  });
}

test("the address that a crashed server left does not stop a run by itself", async () => {
  const { env } = await scripted(() => "Hello");
  const server = await startServer();
  await server.kill("SIGKILL");
  expect(existsSync(join(server.dataDir, "server.json"))).toBe(true);
  expect(await runIn(server.dataDir, env, ["Hi"]).ended).toMatchObject({
    code: 0,
    stdout: "Hello\n",
  });
});

test("with no server, a second run on the same data waits for the first to finish", async () => {
  const { env, held } = await fanOut();
  const dataDir = tempFolder();
  const first = runIn(dataDir, env, ["Survey both"]);
  await first.waitFor(/\[running\] south/);
  const second = runIn(dataDir, env, ["Survey both again"]);
  await second.waitFor(/Waiting for another Skein process/);
  held.open();
  for (const { ended } of [first, second]) {
    expect(await ended).toMatchObject({ code: 0, stdout: `${ANSWER}\n` });
  }
});

test("wrong use exits with 2 and touches no data, and --help with 0", async () => {
  const dataDir = join(tempFolder(), "data");
  const cases: [string[], RegExp][] = [
    [[], /Name a command/],
    [["walk"], /no command "walk"/],
    [["run", "--fast", "Go"], /--fast/],
    [["run", "two", "words"], /in quotes/],
    [["run"], /task: must not be empty/],
  ];
  for (const [args, message] of cases) {
    const ended = await startProcess(skein(...args), { env: { SKEIN_DATA: dataDir } }).ended;
    expect(ended).toMatchObject({ code: 2, stdout: "", stderr: expect.stringMatching(message) });
  }
  expect(existsSync(dataDir)).toBe(false);
  const help = await startProcess(skein("run", "--help")).ended;
  expect(help).toMatchObject({ code: 0, stdout: expect.stringContaining("Exit codes") });
  const version = await startProcess(skein("--version")).ended;
  expect(version).toMatchObject({ code: 0, stdout: expect.stringMatching(/^\d+\.\d+\.\d+\n$/) });
});
