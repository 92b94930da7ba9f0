import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createClient } from "@libsql/client";
import { expect, test } from "@playwright/test";
import { startFanOut } from "../support/fan-out";
import {
  endProcesses,
  IS_EDGE,
  ROOT,
  skein,
  startProcess,
  tempFolder,
  type Env,
} from "../support/process";
import { startServer } from "../support/server";

test.afterEach(endProcesses);

const refusedStart = (env: Env) =>
  startProcess(skein("serve"), { env: { PORT: 0, SKEIN_DATA: tempFolder(), ...env } }).ended;

test(
  "only its owner can read the data folder and the secrets in it",
  { tag: "@process" },
  async () => {
    const { dataDir } = await startServer();
    const modeOf = (name: string) => statSync(join(dataDir, name)).mode & 0o777;
    expect(modeOf(".")).toBe(0o700);
    for (const name of ["secret", "server.json", "skein.db", "skein.db-wal"]) {
      expect(modeOf(name), name).toBe(0o600);
    }
  },
);

test(
  "a second owner is refused before it writes anything, and the first goes on",
  { tag: "@process" },
  async () => {
    const server = await startServer();
    const files = ["skein.db", "skein.db-wal", "server.json"];
    const contents = () => files.map((name) => readFileSync(join(server.dataDir, name), "base64"));
    const before = contents();

    const sameFile = { SKEIN_DATABASE_URL: `file:${server.dataDir}/skein.db` };
    for (const env of [{ SKEIN_DATA: server.dataDir }, sameFile]) {
      const { code, stderr } = await refusedStart(env);
      expect(stderr).toMatch(/^skein: .* is in use by another Skein process/);
      expect(code).toBe(1);
    }
    expect(contents()).toEqual(before);
    expect((await server.api("/api/sessions", { body: {} })).status).toBe(201);
  },
);

test("a killed server leaves no lock behind, and loses nothing it acknowledged", async () => {
  const server = await startServer();
  const { id } = await server.json("/api/sessions", { body: { title: "Kept" } });
  await server.kill("SIGKILL");
  await server.restart();
  expect(await server.json(`/api/sessions/${id}`)).toMatchObject({ title: "Kept" });
});

test(
  "a server stops when it finds that a newer owner has taken its database",
  { tag: "@process" },
  async () => {
    const server = await startServer();
    // What a newer owner of a remote database does first. No lock keeps it out there.
    const newer = createClient({ url: `file:${server.dataDir}/skein.db` });
    await newer.execute("update owner set epoch = epoch + 1");

    await expect(server.json("/api/sessions", { body: {} })).rejects.toThrow();
    const { code, stderr } = await server.ended();
    expect(stderr).toContain("taken over the database");
    expect(code).toBe(1);
    expect((await newer.execute("select id from sessions")).rows).toEqual([]);
    newer.close();
  },
);

test("a start that cannot work says which setting to change", { tag: "@process" }, async () => {
  const server = await startServer();
  const notes = join(tempFolder(), "notes.txt");
  writeFileSync(notes, "These are somebody's notes, and not a database.");
  const cases: [Env, RegExp][] = [
    [{ PORT: new URL(server.url).port }, /Port \d+ is already in use.*set PORT/],
    [{ SKEIN_MAX_DEPTH: "deep" }, /SKEIN_MAX_DEPTH: must be a whole number/],
    [{ SKEIN_DATA: notes }, /SKEIN_DATA: /],
    [{ SKEIN_DATABASE_URL: `file:${notes}` }, /SKEIN_DATABASE_URL: .*not a database/],
  ];
  for (const [env, message] of cases) {
    const { code, stderr } = await refusedStart(env);
    expect(stderr).toMatch(message);
    expect(stderr).not.toMatch(/^\s+at /m);
    expect(code).toBeGreaterThan(0);
  }
  expect(readFileSync(notes, "utf8")).toBe("These are somebody's notes, and not a database.");
});

test("a .env file is read as people save it, and the environment wins over it", async () => {
  const cwd = tempFolder();
  const lines = [
    'SKEIN_API_KEY="from the file"',
    "",
    "# A comment",
    "  ",
    "PORT=wrong",
    "SKEIN_HOST=",
    "SKEIN_URL=http://team.example # ours",
    "",
  ];
  writeFileSync(join(cwd, ".env"), `\ufeff${lines.join("\r\n")}`);
  const server = await startServer({ cwd, env: { SKEIN_API_KEY: undefined } });

  const headers = { authorization: "Bearer from the file" };
  expect(await server.json("/api/me", { headers })).toMatchObject({ kind: "operator" });
  expect(server.setupUrl).toContain("http://team.example/setup");
});

for (const [signal, target] of [
  ["SIGTERM", "process"],
  ["SIGTERM", "group"],
  ["SIGINT", "group"],
] as const) {
  test(`${signal} to the ${target} of npm start costs running children no attempt`, async () => {
    const model = await startFanOut(["north", "south"]);
    // With no attempt to spend, anything but a clean shutdown would fail them for good.
    const env = { ...model.env, SKEIN_RESUME_ATTEMPTS: 0 };
    const server = await startServer({
      command: ["npm", "run", IS_EDGE ? "edge" : "start"],
      cwd: ROOT,
      env,
    });
    const chat = `/api/sessions/${(await server.json("/api/sessions", { body: {} })).id}`;
    await server.json(`${chat}/messages`, { body: { text: "Go" } });
    await expect.poll(() => model.childRequests().length).toBe(2);
    const viewer = (await server.api(`${chat}/events`)).text();

    expect((await server.kill(signal, target)).stdout).toContain("Skein has stopped");
    expect(await viewer).toContain("snapshot");
    model.held.open();
    await server.restart();

    await expect.poll(async () => (await server.json(chat)).busy).toBe(false);
    const rested = { status: "completed", attempts: [{ cause: "shutdown" }] };
    expect((await server.json(`${chat}/children`)).children).toMatchObject([rested, rested]);
    await model.close();
  });
}
