import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { startModel } from "@/e2e/support/model";
import { addPerson, type TestPerson } from "@/e2e/support/people";
import { tempFolder } from "@/e2e/support/process";
import { TRUSTED } from "@/e2e/support/scripted-agent";
import { startServer, type TestServer } from "@/e2e/support/server";
import { startSite, unrulyServer } from "@/e2e/support/web";
import type { MessagePage } from "@/lib/domain/message";
import type { Session } from "@/lib/domain/session";
import { endlessReply, watchLiveStream } from "../../support/live-stream";
import type { Result } from "../../support/results";
import type { Scenario } from "../../support/scenario";
import { millisecondsOf } from "../../support/usage";
import { until } from "../../support/waiting";
import { excessiveReplies, floodingSite, type Excess } from "./replies";
import { refusedRequests, type Refused } from "./requests";
import { stallViewers } from "./stalled";

const HEAP_MB = 256;
const REFUSAL_MS = 3_000;
/** A workflow may compute for 30 s. */
const CUT_OFF_MS = 35_000;
const GAP_MS = 500;
const MAX_REFUSAL_CHARS = 2_000;

export const limits: Scenario = {
  about: `requests, models, tools and viewers that go past their limits, with ${HEAP_MB} MB of heap`,
  isOptional: true,

  async run() {
    const site = await startSite(floodingSite);
    const excesses = excessiveReplies(site.url);
    const model = await startModel((request) => {
      const excess = excesses.find(([name]) => name === request.firstUser);
      if (!excess) return endlessReply(request);
      return request.called.length > 0 ? "Noted." : excess[1]();
    });
    const dataDir = tempFolder();
    const programs = {
      externalAgents: { scripted: TRUSTED },
      mcpServers: { unruly: unrulyServer().entry },
    };
    writeFileSync(join(dataDir, "skein.json"), JSON.stringify(programs));
    const NODE_OPTIONS = `--max-old-space-size=${HEAP_MB}`;
    const env = { ...model.env, NODE_OPTIONS, SKEIN_ALLOW_PRIVATE: "127.0.0.1" };
    const server = await startServer({ dataDir, env });
    try {
      const admin = await addPerson(server, "admin");
      const live = await watchLiveStream(server);
      const results: Result[] = [];
      const faults: string[] = [];
      /** `work` resolves to the time that the refusal took. */
      async function measure(
        name: string,
        targetMs: number,
        work: () => Promise<number>,
      ): Promise<void> {
        const samples: number[] = [];
        const longestMs = await live.longestGapDuring(() =>
          work().then(
            (ms) => samples.push(ms),
            (error: unknown) => faults.push(`${name}: ${String(error)}`),
          ),
        );
        results.push({ name, samples, targetMs, gap: { longestMs, targetMs: GAP_MS } });
      }

      const checkDropped = await stallViewers(server);
      for (const excess of excesses) {
        await measure(excess[0], CUT_OFF_MS, () => provoke(server, excess));
      }
      const { id } = await admin.json<Session>("/api/sessions", { body: { title: "Limits" } });
      for (const row of await refusedRequests(`/api/sessions/${id}`, `${site.url}/loop`)) {
        await measure(row.name, REFUSAL_MS, () => exceed(admin, row));
      }
      await checkDropped();
      if (faults.length > 0) throw new Error(faults.join("\n"));
      return results;
    } finally {
      await server.kill("SIGKILL");
      await model.close();
      site.close();
    }
  },
};

async function exceed(person: TestPerson, row: Refused): Promise<number> {
  const { request, status, cause, allowed = 0 } = row;
  const accepted: Response[] = [];
  for (let number = 0; number < allowed; number++) {
    const response = await person.api(...request(number));
    if (!response.ok) throw new Error(`number ${number + 1} got ${await response.text()}`);
    accepted.push(response);
  }
  const ms = await millisecondsOf(async () => {
    const response = await person.api(...request(allowed));
    const text = response.ok ? "" : await response.text();
    if (response.status === status && cause.test(text) && text.length < MAX_REFUSAL_CHARS) return;
    throw new Error(`${response.status}, in ${text.length} characters: ${text.slice(0, 300)}`);
  });
  for (const response of accepted) await response.body?.cancel();
  return ms;
}

async function provoke(server: TestServer, [text, , outcome]: Excess): Promise<number> {
  const body = { title: "Limits", approvals: "automatic" };
  const path = `/api/sessions/${(await server.json<Session>("/api/sessions", { body })).id}`;
  const ms = await millisecondsOf(async () => {
    await server.json(`${path}/messages`, { body: { text } });
    await until("the chat is quiet", async () => !(await server.json<Session>(path)).busy);
  });
  const { error } = await server.json<Session>(path);
  const { messages } = await server.json<MessagePage>(`${path}/messages?view=agent`);
  const answers = messages
    .filter(({ role, notes }) => role !== "assistant" && !notes.facts)
    .slice(1);
  const said = error ?? JSON.stringify(answers.map(({ parts }) => parts));
  if (outcome.test(said)) return ms;
  throw new Error(`${said.slice(0, 300)} … ${said.slice(-200)}`);
}
