import { expect, test } from "@playwright/test";
import { serveVendor } from "../../test/models/vendors/server";
import { startModel, type ScriptedModel } from "../support/model";
import { expectProblem } from "../support/problem";
import { endProcesses } from "../support/process";
import { startServer } from "../support/server";
import { storedText } from "../support/storage";

const KEY = "sk-test-0123456789abcdefghij";
const WRONG_KEY = "sk-wrong-9876543210zyxwvutsrq";

let model: ScriptedModel;

test.beforeEach(async () => {
  model = await startModel(({ headers: { authorization } }) =>
    authorization === `Bearer ${KEY}`
      ? "Hello there."
      : { status: 401, body: { error: { message: `Unknown: ${authorization}` } } },
  );
});
test.afterEach(endProcesses);
test.afterEach(() => model.close());

test("a saved connection answers after a restart, and its key is in no answer, file or log", async () => {
  const server = await startServer();
  expect(await server.json("/api/models")).toMatchObject({ defaultModel: null, connections: [] });

  const body = { baseUrl: ` ${model.baseUrl}/chat/completions `, model: "org/small", apiKey: KEY };
  const settings = {
    defaultModel: "local/org/small",
    isDefaultFixed: false,
    version: 0,
    childModel: null,
    connections: [
      {
        name: "local",
        protocol: "chat-completions",
        baseUrl: model.baseUrl,
        model: "org/small",
        hasKey: true,
        version: expect.any(Number),
        source: "browser",
      },
    ],
  };
  expect(await server.json("/api/models/local", { method: "PUT", body })).toEqual(settings);

  const stored = storedText(server);
  expect(stored).toContain("org/small");
  expect(stored + server.output).not.toContain(KEY);

  await server.restart();
  expect(await server.json("/api/models")).toEqual(settings);
  const { id } = await server.json("/api/sessions", { body: {} });
  await server.json(`/api/sessions/${id}/messages`, { body: { text: "Hello" } });
  await expect
    .poll(() => server.json(`/api/sessions/${id}/messages`))
    .toMatchObject({ messages: [{ text: "Hello" }, { text: "Hello there." }] });
  expect(model.requests).toMatchObject([{ model: "org/small" }]);

  expect((await server.api("/api/models/local", { method: "DELETE" })).status).toBe(204);
  expect(await server.json("/api/models")).toMatchObject({ defaultModel: null, connections: [] });
  await expectProblem(server.api("/api/models/local", { method: "DELETE" }), 404, /no connection/);
});

test("a test makes one call with a tool on offer, says what to fix, and saves nothing", async () => {
  const server = await startServer();
  const body = { baseUrl: model.baseUrl, model: "small", apiKey: KEY };
  const tryWith = (changes: object) =>
    server.api("/api/models/local/test", { body: { ...body, ...changes } });

  expect(await (await tryWith({})).json()).toEqual({ reply: "Hello there." });
  expect(model.requests.map(({ tools }) => tools.length)).toEqual([1]);

  await expectProblem(tryWith({ apiKey: WRONG_KEY }), 422, /refused the API key.*\[hidden\]$/);
  await expectProblem(tryWith({ baseUrl: model.baseUrl.replace("/v1", "") }), 422, /end in \/v1/);
  await expectProblem(tryWith({ baseUrl: "localhost" }), 400, /^baseUrl: .*http:\/\//);
  await expectProblem(tryWith({ model: " " }), 400, /^model: must not be empty/);
  await expectProblem(tryWith({ apiKey: "a\nb" }), 400, /^apiKey: must be the key alone/);
  expect((await server.json("/api/models")).connections).toEqual([]);
});

test("a key that the endpoint echoes reaches neither the chat nor the log", async () => {
  const server = await startServer({ env: { ...model.env, OPENAI_API_KEY: WRONG_KEY } });
  const { id } = await server.json("/api/sessions", { body: {} });
  await server.json(`/api/sessions/${id}/messages`, { body: { text: "Hello" } });
  const chat = async () => (await server.api(`/api/sessions/${id}`)).text();
  await expect.poll(chat).toContain("refused the API key");
  const settings = await (await server.api("/api/models")).text();
  expect((await chat()) + settings + server.output).not.toContain(WRONG_KEY);
});

test("the built server takes one chat through Anthropic, Google and Responses, and prices it", async () => {
  const [anthropic, google, responses] = await Promise.all(
    (["anthropic", "google", "responses"] as const).map((protocol) =>
      serveVendor(protocol, ({ raw }) =>
        raw.includes(`Created ${protocol}.txt`)
          ? { text: `Done by ${protocol}.` }
          : {
              reasoning: "Hm.",
              calls: [["write_file", { path: `${protocol}.txt`, content: "a" }]],
            },
      ),
    ),
  );
  const server = await startServer({
    env: { ANTHROPIC_BASE_URL: anthropic!.baseUrl, GOOGLE_GEMINI_BASE_URL: google!.baseUrl },
  });
  const { protocol, baseUrl, model: modelId } = responses!;
  const body = { protocol, baseUrl, model: modelId };
  await server.json("/api/models/openai", { method: "PUT", body });
  const chat = `/api/sessions/${(await server.json("/api/sessions", { body: { title: "Three" } })).id}`;

  for (const [name, vendor] of Object.entries({ anthropic, google, openai: responses })) {
    const chosen = `${name}/${vendor!.model}`;
    await server.json(chat, { method: "PATCH", body: { model: chosen } });
    await server.json(`${chat}/messages`, { body: { text: "Write a file" } });
    await expect.poll(async () => (await server.json(chat)).busy).toBe(false);
    vendor!.close();
    expect(vendor!.faults).toEqual([]);
    const { text, usage } = (await server.json(`${chat}/messages`)).messages.at(-1);
    expect([text, usage.model]).toEqual([`Done by ${vendor!.protocol}.`, chosen]);
    expect(usage.cost).toBeGreaterThan(0);
  }
});
