import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { createClient } from "@libsql/client";
import { expect, test } from "@playwright/test";
import { PROBE_SYSTEM } from "@/lib/models/probe";
import { startModel } from "../support/model";
import { addPerson } from "../support/people";
import { endProcesses, skein, startProcess } from "../support/process";
import { API_KEY, startServer } from "../support/server";
import { startSite } from "../support/web";

const MODEL_KEY = "sk-model-key";
const PRIVATE = new RegExp(`private|${MODEL_KEY}|${API_KEY}`);

test.afterEach(endProcesses);

async function startCollector() {
  const posts: { url?: string; headers: Record<string, unknown>; body: Buffer }[] = [];
  const { server, url } = await startSite((request, response) => {
    void buffer(request).then((body) => {
      posts.push({ url: request.url, headers: request.headers, body });
      response.end();
    });
  });
  server.unref();
  return { posts, url };
}

/** A chat delegates to a lead, which delegates to a worker, whose model refuses it. */
const startStory = () =>
  startModel(({ firstUser, called, userTexts }) => {
    if (firstUser.includes("private errand")) return { status: 403, body: "private refusal" };
    const isLead = firstUser.includes("private plan");
    const task = isLead ? "A private errand" : "A private plan";
    if (called.length === 0) {
      return {
        calls: [
          ["delegate", { task, label: "private label" }],
          ["private_tool", {}],
        ],
      };
    }
    const isDone = isLead && userTexts.length > 1;
    return isDone ? { calls: [["final_output", { summary: "private result" }]] } : "private text";
  });

function spansIn(posts: { body: Buffer }[]) {
  const flat = (attributes: any[]) =>
    Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]));
  return posts
    .flatMap(({ body }) => JSON.parse(body.toString()).resourceSpans)
    .flatMap(({ resource, scopeSpans }) =>
      scopeSpans
        .flatMap(({ spans }: any) => spans)
        .map((span: any) => ({ ...span, ...flat(resource.attributes), ...flat(span.attributes) })),
    );
}

test("traces put a child's span under its parent's, and neither they nor the log hold content", async () => {
  const [collector, model] = await Promise.all([startCollector(), startStory()]);
  const server = await startServer({
    env: {
      ...model.env,
      OPENAI_API_KEY: MODEL_KEY,
      OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
      OTEL_EXPORTER_OTLP_PROTOCOL: "http/json",
      OTEL_EXPORTER_OTLP_HEADERS: "x-team=one",
    },
  });
  const chat = await server.json("/api/sessions", { body: { title: "private title" } });
  const path = `/api/sessions/${chat.id}`;
  await server.json(`${path}/messages`, { body: { text: "A private question" } });
  await expect.poll(async () => (await server.json(path)).busy).toBe(false);
  const [lead] = (await server.json(`${path}/children`)).children;
  const [worker] = (await server.json(`/api/sessions/${lead.id}/children`)).children;
  const { stderr } = await server.kill();
  await model.close();

  expect(collector.posts[0]).toMatchObject({ url: "/v1/traces", headers: { "x-team": "one" } });
  const spans = spansIn(collector.posts);
  const find = (name: string, { id }: { id: string }) =>
    spans.find((span) => span.name === name && span["gen_ai.conversation.id"] === id);
  const turn = find("invoke_agent chat", chat);
  const [leading, working] = [find("invoke_agent spawn", lead), find("invoke_agent spawn", worker)];
  const under = ({ traceId, spanId }: any) => ({ traceId, parentSpanId: spanId });
  expect(turn.parentSpanId).toBeUndefined();
  expect(leading).toMatchObject({ ...under(turn), "skein.stop_reason": "completed" });
  expect(working).toMatchObject({ ...under(leading), status: { code: 2 }, "error.type": "error" });
  expect(find("chat mock", worker)).toMatchObject({ ...under(working), "error.type": "403" });
  expect(find("execute_tool delegate", lead)).toMatchObject(under(leading));
  expect(find("chat mock", lead)).toMatchObject({
    ...under(leading),
    "service.name": "skein",
    "gen_ai.operation.name": "chat",
    "gen_ai.provider.name": "openai",
    "gen_ai.request.model": "mock",
    "gen_ai.usage.input_tokens": 100,
    "gen_ai.usage.output_tokens": 10,
  });
  expect(leading.links).toMatchObject([{ spanId: working.spanId }]);
  const agentsCalls = model.requests.filter(({ system }) => system !== PROBE_SYSTEM);
  expect(spans.filter(({ name }) => name === "chat mock")).toHaveLength(agentsCalls.length);

  const lines = stderr.trim().split("\n");
  const logged = lines.map((line) => JSON.parse(line));
  const failure = { level: "error", sessionId: worker.id, chatId: chat.id };
  expect(logged.filter(({ level }) => level === "error")).toMatchObject([
    { ...failure, event: "model.failed", error: "403" },
    { ...failure, event: "child.failed", stopReason: "error" },
  ]);
  expect(logged.at(-1)).toMatchObject({ level: "info", event: "turn.ended", sessionId: chat.id });
  expect(stderr + JSON.stringify(spans)).not.toMatch(PRIVATE);
});

test("`skein run` sends protobuf by default, and nothing once traces are turned off", async () => {
  const [collector, model] = await Promise.all([startCollector(), startModel(() => "Hello")]);
  const run = (env: object) =>
    startProcess(skein("run", "Hi"), {
      env: { ...model.env, OTEL_EXPORTER_OTLP_ENDPOINT: collector.url, ...env },
    }).ended;

  expect(await run({ OTEL_SDK_DISABLED: "true" })).toMatchObject({ code: 0 });
  expect(collector.posts).toEqual([]);

  expect(await run({ OTEL_SERVICE_NAME: "team-chat" })).toMatchObject({ code: 0 });
  await model.close();
  const [{ headers, body }] = collector.posts as [any];
  expect(headers["content-type"]).toBe("application/x-protobuf");
  expect(body.toString()).toMatch(/team-chat.*invoke_agent chat/s);
});

test("a page whose query fails logs the cause, and not the sign-in's token", async () => {
  const server = await startServer();
  const admin = await addPerson(server, "admin");
  const url = `file:${join(server.dataDir, "skein.db")}`;
  const database = createClient({ url, timeout: 5_000 });
  await database.execute("alter table sign_ins rename to lost").finally(() => database.close());
  expect((await admin.api("/")).status).toBe(500);

  const { stderr } = await server.kill();
  expect(stderr).not.toContain(admin.cookie.split(/[=.]/)[2]);
  const lines = stderr.trim().split("\n");
  expect(lines.map((line) => JSON.parse(line))).toContainEqual(
    expect.objectContaining({ event: "page.failed", error: expect.stringMatching(/SQLITE_ERROR/) }),
  );
});
