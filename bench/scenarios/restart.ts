import { finish } from "@/e2e/support/agents";
import { gate } from "@/e2e/support/model";
import { check } from "../support/check";
import { startForgetfulModel } from "../support/forgetful-model";
import { MeteredServer } from "../support/metered-server";
import { scaled, type Scenario } from "../support/scenario";
import { millisecondsOf } from "../support/usage";
import { copyOfArchive } from "./archive/copy";

type Gate = ReturnType<typeof gate>;

export const restart: Scenario = {
  about: "a start after SIGKILL, with 1,000 children running in the archive of 1,000,000 messages",

  async run({ scale }) {
    const children = scaled(1_000, scale);
    /** Holds the children's calls, and opens `allCalling` once every child has made one. */
    const newAttempt = (): { calls: number; allCalling: Gate; held: Gate } => {
      return { calls: 0, allCalling: gate(), held: gate() };
    };
    let attempt = newAttempt();
    const model = await startForgetfulModel(async ({ firstUser, called }) => {
      if (firstUser === "Go.") {
        const delegation = (): [string, object] => ["delegate", { task: "Work." }];
        return called.length > 0
          ? "Noted."
          : { calls: Array.from({ length: children }, delegation) };
      }
      if (++attempt.calls === children) attempt.allCalling.open();
      await attempt.held.pass();
      return finish("Done.");
    });
    const { dataDir } = await copyOfArchive(scale);
    const server = await MeteredServer.start(
      { ...model.env, SKEIN_MAX_RUNNING: children },
      dataDir,
    );
    const id = await server.newChat();
    await server.send(id, "Go.");
    await attempt.allCalling.pass();
    await server.http.kill("SIGKILL");

    attempt = newAttempt();
    const [serving, first, all] = await Promise.all([
      millisecondsOf(() => server.http.restart().then(() => server.http.json("/api/health"))),
      millisecondsOf(() => attempt.held.reached),
      millisecondsOf(() => attempt.allCalling.pass()),
    ]);
    const { cpuSeconds } = await server.usage();
    attempt.held.open();
    await server.untilQuiet(id);
    const completed = (await server.childrenOf(id)).filter(({ status }) => status === "completed");
    check("Children that completed", completed.length, children);
    await model.close();
    return [
      { name: "Until the first child calls its model", value: first / 1_000, unit: "s" },
      { name: "Until requests are answered", value: serving / 1_000, unit: "s", atMost: 3 },
      { name: `Until all ${children} have called`, value: all / 1_000, unit: "s", atMost: 3 },
      { name: "CPU until then", value: cpuSeconds, unit: "s" },
    ];
  },
};
