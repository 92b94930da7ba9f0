import { chromium, type Page } from "@playwright/test";
import type { Script } from "@/e2e/support/model";
import { addPerson, type TestPerson } from "@/e2e/support/people";
import { startServer, type TestServer } from "@/e2e/support/server";
import type { Session } from "@/lib/domain/session";
import { chromiumOnPath } from "@/scripts/test-programs.js";
import { startForgetfulModel } from "../../support/forgetful-model";
import { until } from "../../support/waiting";
import { STREAMING_CHILDREN } from "./workloads";

const WINDOW = { width: 1440, height: 900 };
/** No limit may end the work before the benchmark does. */
const SETTINGS = {
  SKEIN_MAX_RUNNING: STREAMING_CHILDREN,
  SKEIN_MAX_STEPS: 1_000_000,
  SKEIN_BUDGET_CALLS: 100_000_000,
  SKEIN_BUDGET_TOKENS: 100_000_000_000,
  SKEIN_DAILY_TOKENS: 100_000_000_000,
};

/** The production server, a member of its team, and Chromium. */
export interface Stage {
  server: TestServer;
  member: TestPerson;
  /** Starts a chat whose model is `script` from now on, and answers with its id. */
  startChat(script: Script): Promise<string>;
  /** A blank tab of the member's, with an empty cache. */
  newPage(): Promise<Page>;
}

export async function onStage<Answer>(play: (stage: Stage) => Promise<Answer>): Promise<Answer> {
  let script: Script = () => "";
  const model = await startForgetfulModel((request) => script(request));
  const server = await startServer({ env: { ...model.env, ...SETTINGS } });
  const browser = await chromium.launch({ executablePath: chromiumOnPath() });
  console.log(`Chromium ${browser.version()}, ${WINDOW.width} × ${WINDOW.height}`);
  try {
    const member = await addPerson(server);
    const { faults } = model;
    // One window for all tabs: opening another costs Chromium more than any page measured here.
    const context = await member.context(browser, { viewport: WINDOW });
    context.on("weberror", (error) => faults.push(error.error().message));
    const devtools = await context.newCDPSession(await context.newPage());
    const answer = await play({
      server,
      member,
      async startChat(next) {
        script = next;
        const { id } = await member.json<Session>("/api/sessions", { body: { title: "Work" } });
        await member.json(`/api/sessions/${id}/messages`, { body: { text: "Begin." } });
        return id;
      },
      async newPage() {
        await devtools.send("Network.clearBrowserCache");
        return context.newPage();
      },
    });
    if (faults.length > 0) throw new Error(`The model or a page failed:\n${faults.join("\n")}`);
    return answer;
  } finally {
    await browser.close();
    await server.kill("SIGKILL");
    await model.close();
  }
}

/** Waits until exactly this many of a chat's children are running. */
export function untilRunning({ member }: Stage, chatId: string, count: number): Promise<void> {
  return until(`${count} children run`, async () => {
    const path = `/api/sessions/${chatId}/children`;
    const { children } = await member.json<{ children: { status: string }[] }>(path);
    return children.filter(({ status }) => status === "running").length === count;
  });
}
