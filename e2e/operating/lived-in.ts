// Data with a bit of everything, and the check that a server still has all of it.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { finish } from "../support/agents";
import { gate, startModel, type Reply, type ScriptedRequest } from "../support/model";
import { addPerson, cookieFrom } from "../support/people";
import { tempFolder } from "../support/process";
import { ADMIN, bearer, startServer, type TestServer } from "../support/server";
import { rests } from "../support/waiting";

const MODEL_KEY = "not-a-real-model-key";
const SECRET = "not-a-real-secret-and-only-for-tests";
const RECIPE = "title: Greeting\ndescription: Greets\nprompt: Say hello to {{ 6 * 7 }} people";
const NOTES = "Nord, Süd, 東";
const SCRIPT = 'return await agent("Look into east.")';

/** What was made, and how the server showed it then. It is saved as JSON beside a fixture. */
export type Made = Awaited<ReturnType<typeof liveIn>>;

/** The child that looks into the west waits at `held`. */
export async function startTeamModel() {
  const held = gate();
  async function script({ firstUser, called, userTexts }: ScriptedRequest): Promise<Reply> {
    const place = /Look into (\w+)\./.exec(firstUser)?.[1];
    if (place === "west") await held.pass();
    if (place) return finish(`found-${place}`);
    const places = /Survey ([a-z ]+)/.exec(firstUser)?.[1]!.split(" ") ?? [];
    if (called.length > 0 || places.length === 0) {
      return `Heard: ${
        userTexts
          .join()
          .match(/found-\w+/g)
          ?.join(" ") ?? "nothing"
      }`;
    }
    return {
      calls: [
        ["write_file", { path: "notes/plan.md", content: NOTES }],
        ...places.map((label): [string, object] => [
          "delegate",
          { label, task: `Look into ${label}.` },
        ]),
      ],
    };
  }
  return { ...(await startModel(script)), held };
}

type TeamModel = Awaited<ReturnType<typeof startTeamModel>>;

export function startNewServer(model: TeamModel) {
  const dataDir = join(tempFolder(), "data");
  mkdirSync(dataDir);
  writeFileSync(join(dataDir, "secret"), SECRET);
  const mcpServers = { wiki: { command: "wiki-server", disabled: true } };
  writeFileSync(join(dataDir, "skein.json"), JSON.stringify({ mcpServers }));
  return startServer({ dataDir, env: model.env });
}

async function conversationOf(server: TestServer, sessionId: string) {
  const { messages } = await server.json(`/api/sessions/${sessionId}/messages?view=all`);
  const { children } = await server.json(`/api/sessions/${sessionId}/children`);
  return {
    id: sessionId,
    messages: messages.map(({ id, role, text }) => ({ id, role, text })) as { text: string }[],
    children: children.map(({ id, status, result }) => ({ id, status, result })) as object[],
  };
}

/** Leaves one child at work. */
export async function liveIn(server: TestServer, model: TeamModel) {
  const post = (path: string, body: object | string) => server.json(`/api/${path}`, { body });
  async function chat(text: string, settings: object = {}) {
    const { id } = await post("sessions", { title: text, visibility: "team", ...settings });
    await post(`sessions/${id}/messages`, { text });
    return id as string;
  }

  await addPerson(server, "admin", ADMIN.name, ADMIN.email);
  const member = await addPerson(server, "member", "Member", "member@example.com");
  const { key } = await member.json("/api/keys", { body: { name: "Script" } });
  const connection = { baseUrl: model.baseUrl, model: "mock", apiKey: MODEL_KEY };
  await server.json("/api/models/saved", { method: "PUT", body: connection });

  const survey = await chat("Survey north south");
  const recipe = await post("recipes", RECIPE);
  const greeting = await post("sessions", { recipe: recipe.id });
  const workflow = await post("workflows", { name: "East", script: SCRIPT });
  const run = await post(`workflows/${workflow.id}/runs`, {});
  const finished = [survey, greeting.id, run.sessionId];
  for (const id of finished) await rests(server, id);
  const share = await post(`sessions/${survey}/shares`, { audience: "public" });

  const unfinished = await chat("Survey west");
  await model.held.reached;
  return {
    memberKey: key as string,
    shareToken: share.token as string,
    survey,
    unfinished,
    conversations: await Promise.all(finished.map((id) => conversationOf(server, id))),
  };
}

/** The server must have been started with this model. */
export async function expectWhole(server: TestServer, model: TeamModel, made: Made) {
  const survey = `/api/sessions/${made.survey}`;

  for (const earlier of made.conversations) {
    expect(await conversationOf(server, earlier.id)).toEqual(earlier);
  }
  expect(made.conversations[0]!.messages.at(-1)!.text).toMatch(/found-\w+ found-\w+/);
  expect(await (await server.api(`${survey}/files/content?path=notes/plan.md`)).text()).toBe(NOTES);
  expect((await server.json("/api/recipes")).recipes).toMatchObject([{ title: "Greeting" }]);
  expect((await server.json("/api/workflows")).workflows).toMatchObject([{ script: SCRIPT }]);
  expect(readFileSync(join(server.dataDir, "skein.json"), "utf8")).toContain("wiki-server");
  await expect.poll(async () => (await server.json("/api/search?q=south")).hits).not.toEqual([]);

  const { email, password } = ADMIN;
  const cookie = cookieFrom(
    await server.request("/api/auth/sign-in", { body: { email, password } }),
  );
  expect((await server.request(survey, { headers: { cookie } })).status).toBe(200);
  expect((await server.request(survey, { headers: bearer(made.memberKey) })).status).toBe(200);
  expect((await server.request(survey, { headers: bearer(made.shareToken) })).status).toBe(200);
  // The link's address can only be worked out again with the secret.
  expect((await server.json(`${survey}/shares`)).shares[0].url).toContain(made.shareToken);

  model.held.open();
  await rests(server, made.unfinished);
  const { messages } = await conversationOf(server, made.unfinished);
  expect(messages.at(-1)!.text).toBe("Heard: found-west");
}
