import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { addPerson } from "@/e2e/support/people";
import { ROOT, skein, tempFolder } from "@/e2e/support/process";
import { TRUSTED } from "@/e2e/support/scripted-agent";
import { startServer, type TestServer } from "@/e2e/support/server";
import { seeded } from "@/test/simulation/random";
import { startForgetfulModel } from "../../support/forgetful-model";
import { printTable, rounded } from "../../support/results";
import type { Scenario } from "../../support/scenario";
import { ALLOWED_RISE, growthFaults, messageFaults, noticeFaults, trendsOf } from "./checks";
import type { StoredSession, Vitals } from "./checks";
import { unreliableModel, type ModelRecord } from "./model";
import { Person, type Diary } from "./person";
import { finishWork, readTree } from "./stored";

const PEOPLE = 50;
const KILLS = 4;
const SAMPLES = 120;
/** What the server logs when it meets a bug of its own. */
const BUG = /^.*\b(request|step|drive|workflow|indexing)\.failed\b.*$/gm;

export const soak: Scenario = {
  about: "50 people for 20 minutes, a model that fails one call in ten, and four SIGKILLs",
  isOptional: true,

  async run({ scale, minutes }) {
    const durationMs = minutes * 60_000;
    const record: ModelRecord = { calls: 0, failures: 0, noticesRead: new Map() };
    const answer = unreliableModel(seeded(0), record);
    const model = await startForgetfulModel(answer, () => "A title");
    const server = await startProbedServer({ ...model.env, SOAK_SAMPLE_MS: durationMs / SAMPLES });
    const diary: Diary = {
      acknowledged: new Map(),
      teamChatIds: [],
      messages: 0,
      stops: 0,
      connections: 0,
      errors: [],
    };
    const people: Person[] = [];
    try {
      for (let seed = 1; seed <= Math.ceil(PEOPLE * scale); seed++) {
        people.push(new Person(await addPerson(server), server.url, diary, seeded(seed)));
      }
      const [{ samples, log }] = await Promise.all([
        killAndMeasure(server, durationMs),
        ...people.map((person) => person.work(AbortSignal.timeout(durationMs))),
      ]);

      const chatIds = [...diary.acknowledged.keys()];
      console.log("The time is up. Reading back all that was stored…");
      await finishWork(server, chatIds);
      const stored: StoredSession[] = [];
      for (const id of chatIds) stored.push(...(await readTree(server, id)));
      const trends = trendsOf(samples);
      printTotals(diary, record, stored);
      printTable(
        ["Second half", "First third", "Last third", "May rise by"],
        trends.map(({ name, early, late }) => [
          name,
          ...[early, late, ALLOWED_RISE[name]].map(rounded),
        ]),
      );
      const faults = [
        ...stored.flatMap((one) => messageFaults(one, diary.acknowledged.get(one.id) ?? [])),
        ...stored.flatMap((one) => noticeFaults(one, record.noticesRead)),
        ...growthFaults(trends),
        ...diary.errors,
        ...model.faults,
        ...((log + server.output).match(BUG) ?? []),
      ];
      if (faults.length > 0) throw new Error(`The soak failed:\n${faults.join("\n")}`);
      console.log(
        "\nEach message is stored once, each notice was delivered once, and nothing grew.",
      );
      return [];
    } finally {
      for (const person of people) person.leave();
      await server.kill();
      await model.close();
    }
  },
};

function startProbedServer(env: Record<string, string | number>): Promise<TestServer> {
  const dataDir = tempFolder();
  const externalAgents = { scripted: TRUSTED };
  writeFileSync(join(dataDir, "skein.json"), JSON.stringify({ externalAgents }));
  const [node, ...serve] = skein("serve");
  const probe = ["--expose-gc", "--import", join(ROOT, "bench/scenarios/soak/probe.js")];
  return startServer({ dataDir, env, command: [node!, ...probe, ...serve] });
}

/** The last kill leaves the server a fifth of the first half to warm up in. */
async function killAndMeasure(
  server: TestServer,
  durationMs: number,
): Promise<{ samples: Vitals[]; log: string }> {
  const start = Date.now();
  const reach = (share: number): Promise<void> => sleep(start + share * durationMs - Date.now());
  let log = "";
  for (let kill = 1; kill <= KILLS; kill++) {
    await reach(kill / (KILLS + 1) / 2);
    log += (await server.kill("SIGKILL")).output;
    await server.restart();
  }
  await reach(0.5);
  const half = server.output.length;
  await reach(1);
  const lines = server.output.slice(half).match(/(?<=^vitals ).+/gm) ?? [];
  return { samples: lines.map((line) => JSON.parse(line) as Vitals), log };
}

function printTotals(diary: Diary, record: ModelRecord, stored: StoredSession[]): void {
  const children = stored.flatMap((session) => session.children);
  const ended = (reason: string): number =>
    children.filter(({ stopReason }) => stopReason === reason).length;
  const totals = {
    Chats: diary.acknowledged.size,
    "Acknowledged messages": [...diary.acknowledged.values()].flat().length,
    Stops: diary.stops,
    "Connections to a chat's stream": diary.connections,
    "Model calls": record.calls,
    "Model calls that failed": record.failures,
    Children: children.length,
    "Children that completed": ended("completed"),
    "Children that were cancelled": ended("cancelled"),
    "Children that owed a notice": children.filter(({ delivery }) => delivery === "parent").length,
  };
  printTable(
    ["In all", "Count"],
    Object.entries(totals).map(([name, count]) => [name, String(count)]),
  );
}
