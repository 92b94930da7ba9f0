import { expect, test } from "@playwright/test";
import { byAgent, delegate, finish } from "../support/agents";
import { gate, startModel, type Reply, type Script, type ScriptedModel } from "../support/model";
import { endProcesses, skein, startProcess, tempFolder, type Env } from "../support/process";
import { startServer, type TestServer } from "../support/server";

const shell = (command: string): Reply => ({ calls: [["shell", { command }]] });
const REGION: Reply = {
  calls: [["ask_user", { question: "Which region?\u001b]0;x\u0007", options: ["North", "South"] }]],
};

/** A child makes these calls in turn, and the chat's agent repeats what they answered. */
function childMakes(...replies: Reply[]): Script {
  let answers: string[] = [];
  return byAgent({
    chat: ({ called, notices }) => {
      if (called.length === 0) return delegate("Builder");
      return notices.length === 0 ? "" : `Heard: ${answers.join(" / ")}`;
    },
    Builder: ({ toolAnswers }) => replies[(answers = toolAnswers).length] ?? finish("Done."),
  });
}

for (const way of ["by itself", "through a server"]) {
  test.describe(`skein run ${way}`, () => {
    let script: Script;
    let model: ScriptedModel;
    let server: TestServer | undefined;
    let env: Env;

    test.beforeAll(async () => {
      model = await startModel((request) => script(request));
      env = { ...model.env, SKEIN_SHELL: "real", SKEIN_DATA: tempFolder() };
      if (way !== "by itself") server = await startServer({ env });
    });
    test.afterAll(async () => {
      await endProcesses();
      await model.close();
    });

    const piped = (...args: string[]) => startProcess(skein("run", ...args), { env }).ended;

    /** `script` gives the shell line a real pty, and copies our keys to it. */
    function onTerminal(line: string) {
      const [NODE, SKEIN] = [process.execPath, skein().at(-1)];
      const command = ["script", "-qefc", line.replace("skein", '"$NODE" "$SKEIN"'), "/dev/null"];
      const terminal = { ...env, NODE, SKEIN, TERM: "xterm", SHELL: "/bin/sh" };
      return startProcess(command, { env: terminal, stdin: null });
    }

    test("without a terminal it denies and declines, says so, and goes on to the end", async () => {
      script = childMakes(shell("echo $((6*7))"), REGION);
      const { code, stdout, stderr } = await piped("Build");

      expect(code).toBe(0);
      expect(stdout).toMatch(/^Heard: .*refused.* \/ .*did not answer.*unattended/);
      expect(stderr).toMatch(/\[denied\] Builder: .*echo \$\(\(6\*7\)\).*--approve/);
      expect(stderr).toContain("[declined] Builder: Which region?");
      expect(stderr).not.toContain("\u001b");
    });

    test("--approve allows calls, and still declines a question", async () => {
      script = childMakes(shell("echo $((6*7))"), REGION);
      const { code, stdout, stderr } = await piped("--approve", "Build");

      expect(code).toBe(0);
      expect(stdout).toMatch(/^Heard: 42 \/ .*did not answer/);
      expect(stderr).toContain("[approved] Builder: ");
    });

    test("asks on the terminal, though the task came from stdin", async () => {
      const held = gate();
      const asks = childMakes(
        shell("echo first # \u001b[8m"),
        REGION,
        shell("echo $((6*7))"),
        shell("echo $((7*7))"),
      );
      script = (request) => held.pass().then(() => asks(request));
      const run = onTerminal("echo Build | skein run");
      await held.reached;
      run.type("y\ry");
      held.open();

      await run.waitFor(/Builder needs approval.*│ echo first # �\[8m.*> /s);
      run.type("a bad idea\r");
      await run.waitFor(/Try again.*> /s);
      run.type("n Too risky.\r");
      await run.waitFor(/Which region\?�.*2 {2}South.*> /s);
      run.type("2\r");
      await run.waitFor(/6\*7.*> /s);
      run.type("a\r");

      const { code, output } = await run.ended;
      expect(code).toBe(0);
      expect(output).toMatch(/Heard: .*Too risky\. \/ .*answered: South \/ 42 \/ 49/);
      for (const sequence of ["\u001b[8m", "\u001b]0;"]) expect(output).not.toContain(sequence);
    });

    test("Ctrl-D refuses, and Ctrl-C at a prompt cancels the run", async () => {
      script = childMakes(shell("echo first"), REGION);
      const run = onTerminal("exec skein run Build");
      await run.waitFor(/echo first.*> /s);
      run.type("\u0004");
      await run.waitFor(/Which region.*> /s);
      expect(model.requests.at(-1)!.raw + model.requests.at(-2)!.raw).toContain("person refused");
      run.type("\u0003");

      const { code, output } = await run.ended;
      expect(code).toBe(130);
      expect(output).toContain("1 cancelled");
    });

    if (way === "by itself") return;
    test("an answer from elsewhere takes the question off the terminal", async () => {
      script = childMakes(REGION);
      const run = onTerminal("skein run Build");
      const [, id] = await run.waitFor(/\/s\/(\w+).*Which region.*> /s);
      const { asks } = await server!.json(`/api/sessions/${id}`);
      const body = { allow: true, text: "West" };
      await server!.api(`/api/sessions/${id}/asks/${asks[0].id}`, { body });

      const { code, output } = await run.ended;
      expect(code).toBe(0);
      expect(output).toMatch(/no longer needs an answer.*Heard: .*West/s);
    });
  });
}
