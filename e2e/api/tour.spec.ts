import { expect, test } from "@playwright/test";
import type { MessagePage } from "@/lib/domain/message";
import type { Child } from "@/lib/domain/session";
import { endProcesses } from "../support/process";
import { startServer, type TestServer } from "../support/server";
import { rests } from "../support/waiting";

test.afterEach(endProcesses);

async function startTour(server: TestServer) {
  const response = await server.api("/api/tour", { method: "POST" });
  expect(response.status).toBe(201);
  const chat = await response.json();
  expect(chat).toMatchObject({ model: "scripted/tour", busy: true });

  const path = `/api/sessions/${chat.id}`;
  const messagesOf = async (id: string, view = "people") =>
    (await server.json<MessagePage>(`/api/sessions/${id}/messages?view=${view}`)).messages;
  const children = async () => (await server.json(`${path}/children`)).children as Child[];
  return {
    id: chat.id as string,
    children,
    statuses: async () => (await children()).map(({ status }) => status),
    write: (id: string) => server.json(`/api/sessions/${id}/messages`, { body: { text: "Hi" } }),
    saidBy: async (id: string) =>
      (await messagesOf(id)).filter(({ role }) => role === "assistant").map(({ text }) => text),
    noticed: async () =>
      (await messagesOf(chat.id, "agent")).flatMap(({ notes }) => notes.delivered?.childId ?? []),
    rest: () => rests(server, chat.id),
  };
}

const ONE_FAILED = ["completed", "failed", "completed", "completed"];

test("the tour runs to its end with no model, one failure and one notice per child", async () => {
  const server = await startServer();
  const tour = await startTour(server);
  await tour.rest();

  const children = await tour.children();
  expect(await tour.statuses()).toEqual(ONE_FAILED);
  expect(children[1]!.error).toContain("This failure is scripted");
  expect((await tour.noticed()).toSorted()).toEqual(children.map(({ id }) => id).toSorted());

  const [welcome, summary, ...more] = await tour.saidBy(tour.id);
  expect(welcome).toContain("a script, not an AI model");
  expect(summary).toContain("| When a child fails | **Failed** | This failure is scripted");
  expect(summary!.match(/\| Completed \| \w/g)).toHaveLength(3);
  expect(more).toEqual([]);
  const { treeUsage } = await server.json(`/api/sessions/${tour.id}`);
  expect(treeUsage).toMatchObject({ inputTokens: 0, outputTokens: 0 });
  expect((await server.json("/api/models")).defaultModel).toBeNull();

  await server.json(`/api/sessions/${children[1]!.id}/resume`, { method: "POST" });
  await tour.write(children[0]!.id);
  await tour.rest();
  const [continued, retried] = await tour.children();
  expect(continued).toMatchObject({ status: "completed", result: { summary: expect.any(String) } });
  expect(retried).toMatchObject({ status: "completed", result: { finding: expect.any(String) } });
  expect((await tour.saidBy(continued!.id)).at(-1)).toContain("only a script");
  expect((await tour.saidBy(tour.id)).at(-1)!.match(/\| Completed \| \w/g)).toHaveLength(4);
});

test("the tour answers a person meanwhile and afterwards, and survives a crash", async () => {
  const server = await startServer();
  const tour = await startTour(server);
  await expect.poll(tour.statuses).toHaveLength(4);
  await tour.write(tour.id);
  await expect.poll(async () => (await tour.saidBy(tour.id))[1]).toContain("only a script");

  await server.kill("SIGKILL");
  await server.restart();
  await tour.rest();
  expect(await tour.statuses()).toEqual(ONE_FAILED);
  expect(await tour.noticed()).toHaveLength(4);
  expect((await tour.saidBy(tour.id)).at(-1)).toContain("Every child has reported");

  await tour.write(tour.id);
  await tour.rest();
  expect((await tour.saidBy(tour.id)).at(-1)).toMatch(/^Your message arrived.*connect a model/);
});
