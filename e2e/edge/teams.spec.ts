import { expect, test } from "@playwright/test";
import { startModel, type ScriptedModel } from "../support/model";
import { addPerson, cookieFrom } from "../support/people";
import { expectProblem } from "../support/problem";
import { endProcesses, SERVE, startProcess, tempFolder } from "../support/process";
import { ADMIN, API_KEY, bearer, startServer, type TestServer } from "../support/server";
import { databaseFiles } from "../support/storage";
import { keyOf, setupTokenOf, teamAt, teamsEnv } from "../support/teams";
import { obedient, workingChat, write } from "../support/working-chat";

let model: ScriptedModel;
let server: TestServer;

test.beforeAll(async () => {
  model = await startModel(obedient);
  const teams = teamsEnv({ acme: { ...model.env, OPENAI_API_KEY: "acme-model-key" }, beta: {} });
  server = await startServer({
    env: { ...model.env, OPENAI_API_KEY: "local-model-key", ...teams },
  });
});
test.afterAll(() => Promise.all([endProcesses(), model.close()]));

test("a host that is not listed is refused, and nothing is made for it", async () => {
  const before = databaseFiles(server);
  for (const path of ["/", "/api/health", "/api/sessions", "/recipes/code-review.yaml"]) {
    await expectProblem(teamAt(server, "other").api(path), 421, /other\.localhost.*SKEIN_TEAMS/);
  }
  expect(databaseFiles(server)).toEqual(before);
});

test("two teams share no admin, cookie, key, link, chat, file or model", async () => {
  const [acme, beta] = [teamAt(server, "acme"), teamAt(server, "beta")];
  const setUp = (team: TestServer, owner: string) =>
    team.request("/api/setup", { body: { ...ADMIN, token: setupTokenOf(owner) } });
  await expectProblem(setUp(beta, "acme"), 403, /link/);
  const cookie = cookieFrom(await setUp(acme, "acme"));
  expect((await setUp(beta, "beta")).status).toBe(201);

  const chat = await workingChat(acme);
  await chat.run(write("plan.txt", "Marmalade"));
  expect(model.requests[0]!.headers.authorization).toBe("Bearer acme-model-key");
  const { token } = await acme.json(`${chat.path}/shares`, { body: { audience: "public" } });
  const { key } = await (
    await addPerson(acme, "admin")
  ).json("/api/keys", { body: { name: "CI" } });

  for (const headers of [{ cookie }, ...[keyOf("acme"), key, token].map(bearer)]) {
    expect((await acme.request(chat.path, { headers })).status).not.toBe(401);
    for (const other of [beta, server]) {
      await expectProblem(other.request(chat.path, { headers }), 401, /./);
    }
  }
  await expectProblem(acme.request(chat.path, { headers: bearer(API_KEY) }), 401, /./);
  expect((await acme.json("/api/search?q=Marmalade")).hits).toHaveLength(1);
  for (const other of [beta, server]) {
    await expectProblem(other.api(chat.path), 404, /no session/);
    await expectProblem(other.api(`${chat.path}/files/content?path=plan.txt`), 404, /no session/);
    expect((await other.json("/api/search?q=Marmalade")).hits).toEqual([]);
  }
  expect((await beta.json("/api/people")).people).toHaveLength(1);
  expect((await beta.json("/api/models")).connections).toEqual([]);

  // Pages of both are drawn at once, by the same modules.
  const draws = Array.from({ length: 10 }, (_, at) =>
    [acme, beta][at % 2]!.request(`/share/${token}`).then((page) => page.text()),
  );
  const showChat = (await Promise.all(draws)).map((html) => html.includes("Marmalade"));
  expect(showChat).toEqual(draws.map((_, at) => at % 2 === 0));
});

test("a start that cannot work names the variable, and its team", async () => {
  const cases = [
    [{ SKEIN_TEAMS: "https://acme.localhost" }, /SKEIN_TEAMS: must list host names/],
    [{ SKEIN_TEAMS: "a-b.localhost,a.b.localhost" }, /SKEIN_TEAMS: must not name a host twice/],
    [teamsEnv({ acme: { SKEIN_SETUP_TOKEN: "short" } }), /ACME_LOCALHOST__.*SKEIN_SETUP_TOKEN/],
    [{ SKEIN_SHELL: "real" }, /SKEIN_SHELL: .*no process/],
  ] as const;
  for (const [wrong, cause] of cases) {
    const env = { PORT: 0, SKEIN_DATA: tempFolder(), ...wrong };
    const ended = await startProcess(SERVE, { env }).ended;
    expect(ended).toMatchObject({ code: 2, stderr: expect.stringMatching(cause) });
  }
});
