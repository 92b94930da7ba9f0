import { setTimeout } from "node:timers/promises";
import { expect, test } from "@playwright/test";
import { byAgent, delegate, finish, opensWith } from "../support/browser";
import { gate, startModel, type Script, type ScriptedModel } from "../support/model";
import { endProcesses } from "../support/process";
import { startServer } from "../support/server";
import { teamAt, teamsEnv, teamsWithAlarm } from "../support/teams";

let model: ScriptedModel;
test.afterEach(() => Promise.all([endProcesses(), model.close()]));

/** A listed team, since `npm run edge` itself wakes the one at the listening address. */
async function startTeam(child: Script) {
  model = await startModel(byAgent({ chat: opensWith(delegate("Survey")), child }));
  const server = await startServer({ env: teamsEnv({ acme: model.env }) });
  const team = teamAt(server, "acme");
  const { id } = await team.json("/api/sessions", { body: { title: "Long" } });
  const path = `/api/sessions/${id}`;
  return { server, team, path, go: () => team.json(`${path}/messages`, { body: { text: "Go." } }) };
}

const reportsRead = () => model.requests.filter(({ notices }) => notices.length > 0).length;

test("work resumes by alarm after a stop and a kill, and an idle team has no alarm", async () => {
  const attempts = [gate(), gate()];
  const waiting = [...attempts];
  const { server, team, path, go } = await startTeam(async () => {
    await waiting.shift()?.pass();
    return finish("Found it.");
  });
  expect(await teamsWithAlarm(server)).toEqual([]);
  await go();
  expect(await teamsWithAlarm(server)).toEqual(["acme.localhost"]);

  await attempts[0]!.reached;
  await server.restart();
  await attempts[1]!.reached;
  await server.kill("SIGKILL");
  await server.restart();
  await expect.poll(reportsRead, { timeout: 30_000 }).toBe(1);
  await expect.poll(() => teamsWithAlarm(server), { timeout: 30_000 }).toEqual([]);

  expect((await team.json(`${path}/children`)).children).toMatchObject([
    {
      status: "completed",
      result: { summary: "Found it." },
      attempts: [{ cause: "shutdown" }, { cause: "crash" }],
    },
  ]);
  expect(reportsRead()).toBe(1);
  expect(await teamsWithAlarm(server)).toEqual([]);
});

test("a team that only waits for a person has no alarm", async () => {
  const { server, team, path, go } = await startTeam(() => ({
    calls: [["ask_user", { question: "Which one?" }]],
  }));
  await go();
  await expect.poll(() => team.json(path)).toMatchObject({ openAsks: 1 });
  await expect.poll(() => teamsWithAlarm(server), { timeout: 30_000 }).toEqual([]);
});

test("a child works for six minutes with no request", { tag: "@slow" }, async () => {
  test.setTimeout(480_000);
  const { team, path, go } = await startTeam(async function* () {
    for (let minute = 1; minute <= 6; minute++)
      yield await setTimeout(60_000, `Minute ${minute}. `);
    yield finish("Found it.");
  });
  await go();
  await expect.poll(reportsRead, { timeout: 420_000 }).toBe(1);
  expect((await team.json(`${path}/children`)).children).toMatchObject([
    { status: "completed", attempts: [] },
  ]);
});
