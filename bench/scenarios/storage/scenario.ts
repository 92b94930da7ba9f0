import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { gate, startModel, type Script } from "@/e2e/support/model";
import { addPerson, type TestPerson } from "@/e2e/support/people";
import { ADMIN, startServer, type ApiInit, type TestServer } from "@/e2e/support/server";
import type { SearchHitPage } from "@/lib/domain/search";
import type { Session } from "@/lib/domain/session";
import type { ProblemDocument } from "@/lib/util/problem";
import { endlessReply, watchLiveStream } from "../../support/live-stream";
import type { Result } from "../../support/results";
import type { Scenario } from "../../support/scenario";
import { until } from "../../support/waiting";
import { messageFaults, noticeFaults } from "../soak/checks";
import { noteNotices } from "../soak/model";
import { finishWork, readTree } from "../soak/stored";
import { lockableDatabase, smallDisk, type FaultyStorage } from "./faults";

const CHILDREN = 100;
const ANSWER_MS = 250;
const GAP_MS = 150;
const WORKFLOW = 'return parallel([1, 2, 3].map(() => () => agent("Write a file.")));';

type Call = [path: string, init?: ApiInit];

export const storage: Scenario = {
  about: "a full disk and a locked database, while 100 children and a workflow are at work",
  isOptional: true,

  async run() {
    return [
      ...(await outlast("Full disk", await smallDisk())),
      ...(await outlast("Locked database", await lockableDatabase())),
    ];
  },
};

async function outlast(name: string, place: FaultyStorage): Promise<Result[]> {
  const held = gate();
  const noticesRead = new Map<string, number>();
  const model = await startModel(scriptFor(held, noticesRead));
  const server = await startServer({ ...place, env: { ...model.env, SKEIN_MAX_RUNNING: 200 } });
  try {
    const admin = await addPerson(server, "admin");
    const live = await watchLiveStream(server);
    const chat = await admin.json<Session>("/api/sessions", { body: { approvals: "automatic" } });
    const path = `/api/sessions/${chat.id}`;
    const acknowledged = ["Begin."];
    const send = (text: string): Promise<Response> =>
      admin.api(`${path}/messages`, { body: { text, mode: "quiet" } });
    // Each route loads its code, which is not what is being timed.
    for (const call of [...writesFor(path, admin), ...readsFor(path)]) await admin.api(...call);
    await admin.json(`${path}/messages`, { body: { text: "Begin." } });
    await until("every agent has called", () => model.requests.length >= CHILDREN + 4);

    const end = await place.begin();
    // The database's own files may still have room, and what fits there must be kept.
    for (let text = "Last words"; (await send(text)).ok; text += ".") acknowledged.push(text);
    held.open();
    await sleep(1_000);
    const refusals: number[] = [];
    const reads: number[] = [];
    const longestMs = await live.longestGapDuring(async () => {
      for (const call of writesFor(path, admin)) {
        const response = await timed(refusals, () => admin.api(...call));
        const { detail } = (await response.json()) as ProblemDocument;
        const isClear = [503, 507].includes(response.status) && place.cause.test(detail);
        assert(isClear, `${name}: ${call[0]} answered ${response.status}: ${detail}`);
      }
      for (const call of readsFor(path)) {
        const response = await timed(reads, () => admin.api(...call));
        assert(response.ok, `${name}: ${call[0]} answered ${response.status}.`);
        await response.body?.cancel();
        await sleep(500);
      }
    });
    end();

    await finishWork(server, [chat.id]);
    for (const call of writesFor(path, admin)) {
      assert((await admin.api(...call)).ok, `${name}: ${call[0]} still fails.`);
    }
    // A connection that has met a lock can acknowledge a write and lose it, which a kill would show.
    assert((await send("Afterwards")).ok);
    await server.kill("SIGKILL");
    await server.restart();
    await checkStored(server, chat.id, [...acknowledged, "Afterwards"], noticesRead);
    const gap = { longestMs, targetMs: GAP_MS };
    return [
      { name: `${name}: a refusal`, samples: refusals, targetMs: ANSWER_MS, gap },
      { name: `${name}: a read`, samples: reads, targetMs: ANSWER_MS, gap },
    ];
  } finally {
    await server.kill("SIGKILL");
    await model.close();
  }
}

function scriptFor(held: ReturnType<typeof gate>, noticesRead: Map<string, number>): Script {
  return async (request) => {
    const { firstUser, called, toolAnswers } = request;
    noteNotices(request, noticesRead);
    if (firstUser.includes("Keep talking.")) return endlessReply(request);
    if (firstUser.includes("Write a file.")) {
      await held.pass();
      if (called.length > 0) return { calls: [["final_output", { summary: toolAnswers[0] }]] };
      return { calls: [["write_file", { path: `${crypto.randomUUID()}.md`, content: "Notes" }]] };
    }
    if (called.length > 0) return "Noted.";
    const child: [string, unknown] = ["delegate", { task: "Write a file." }];
    const children = Array.from({ length: CHILDREN }, () => child);
    return { calls: [...children, ["workflow", { script: WORKFLOW }]] };
  };
}

/** One request for each part of the server that stores something. */
function writesFor(chatPath: string, { email }: TestPerson): Call[] {
  const unique = crypto.randomUUID();
  return [
    ["/api/sessions", { body: {} }],
    [`${chatPath}/messages`, { body: { text: "For later", mode: "quiet" } }],
    [chatPath, { method: "PATCH", body: { title: unique } }],
    [`${chatPath}/marks`, { method: "PATCH", body: { shelf: "pinned" } }],
    [`${chatPath}/shares`, { body: {} }],
    ["/api/auth/sign-in", { body: { email, password: ADMIN.password } }],
    ["/api/invites", { body: { role: "member" } }],
    ["/api/keys", { body: { name: unique } }],
    ["/api/me", { method: "PATCH", body: { name: unique } }],
    ["/api/uploads?name=notes.txt", { body: "Notes" }],
    ["/api/workflows", { body: { name: unique, script: "return 1;" } }],
    [`/api/recipes?name=${unique}.yaml`, { body: "title: A\ndescription: B\nprompt: C" }],
    ["/api/sharing", { method: "PUT", body: { publicLinks: true } }],
  ];
}

function readsFor(chatPath: string): Call[] {
  const ofChat = ["", "/messages", "/children", "/events", "/files"].map((end) => chatPath + end);
  const others = ["/api/health", "/api/sessions", "/api/search?q=begin", "/api/people", "/"];
  return [...ofChat, ...others].map((path) => [path]);
}

async function timed(samples: number[], request: () => Promise<Response>): Promise<Response> {
  const start = performance.now();
  const response = await request();
  samples.push(performance.now() - start);
  return response;
}

async function checkStored(
  server: TestServer,
  chatId: string,
  acknowledged: string[],
  noticesRead: Map<string, number>,
): Promise<void> {
  const [chat] = await readTree(server, chatId);
  assert.deepEqual(
    [...messageFaults(chat!, acknowledged), ...noticeFaults(chat!, noticesRead)],
    [],
  );
  const completed = chat!.children.filter(({ stopReason }) => stopReason === "completed");
  assert.equal(completed.length, CHILDREN + 3);
  const { hits } = await server.json<SearchHitPage>("/api/search?q=Noted");
  assert(hits.length > 0, "Search has not caught up.");
}
