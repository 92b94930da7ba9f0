import { test as base, expect, type Page } from "@playwright/test";
import { type Reply, type Script, type ScriptedRequest, startModel } from "./model";
import { policyViolationsIn } from "./policy";
import type { Env } from "./process";
import { ADMIN, startServer } from "./server";

export { expect };

/** A server with its admin, and a model whose script each test replaces. */
async function startSkein(env: Env) {
  let script: Script = () => "Hello.";
  const model = await startModel((request) => script(request));
  const server = await startServer({ env: { ...model.env, ...env } });
  const setup = await server.request("/api/setup", { body: server.setupBody });
  const cookies = setup.headers.getSetCookie().map((header) => {
    const [, name, value] = /^([^=]+)=([^;]*)/.exec(header)!;
    return { name: name!, value: value!, url: server.url };
  });
  return {
    server,
    model,
    cookies,
    play: (next: Script) => void (script = next),
    async close() {
      await server.kill();
      await model.close();
    },
  };
}

type Skein = Awaited<ReturnType<typeof startSkein>>;

/** The server that a worker has running, and the file that it is for. */
interface Running {
  file?: string;
  skein?: Skein;
}

/**
 * The tests of one file share a server for as long as `serverEnv` is the same. Files never do,
 * since which of them follow each other in a worker differs from run to run. Pages are signed in.
 */
export const test = base.extend<{ skein: Skein }, { serverEnv: Env; running: Running }>({
  serverEnv: [{}, { scope: "worker", option: true }],
  running: [
    async ({ serverEnv: _restartsWithIt }, provide) => {
      const running: Running = {};
      await provide(running);
      await running.skein?.close();
    },
    { scope: "worker" },
  ],
  skein: async ({ running, serverEnv }, provide, { file }) => {
    if (running.file !== file) {
      await running.skein?.close();
      Object.assign(running, { file, skein: await startSkein(serverEnv) });
    }
    await provide(running.skein!);
  },
  baseURL: ({ skein }, provide) => provide(skein.server.url),
  context: async ({ context, skein }, provide) => {
    const errors: Error[] = [];
    context.on("weberror", (error) => errors.push(error.error()));
    const violations = await policyViolationsIn(context);
    await context.addCookies(skein.cookies);
    await provide(context);
    expect(errors).toEqual([]);
    expect(violations).toEqual([]);
    expect(skein.model.faults.splice(0)).toEqual([]);
  },
});

export const composer = (page: Page) => page.getByRole("textbox", { name: "Message" });
export const bubbles = (page: Page) => page.getByTestId("message");
export const receipts = (page: Page) => page.getByTestId("notice");
export const cards = (page: Page) => page.getByTestId("child-card");
export const card = (page: Page, label: string) =>
  cards(page).and(page.getByLabel(label, { exact: true }));
export const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
export const transcript = (page: Page) => page.getByRole("region", { name: "Conversation" });
export const alert = (page: Page) => page.getByRole("main").getByRole("alert");

export async function say(page: Page, text: string) {
  await composer(page).fill(text);
  await composer(page).press("Enter");
}

/** Starts a chat from the home page, and answers with its id. */
export async function startChat(page: Page, text: string) {
  await page.goto("/");
  await say(page, text);
  await page.waitForURL(/\/s\//);
  return page.url().split("/").at(-1)!;
}

/** Picks an option behind one of the composer's chips. */
export async function choose(page: Page, chip: "Chat settings" | "Timing", option: RegExp) {
  await page.getByRole("button", { name: chip }).click();
  await page.getByRole("radio", { name: option }).check();
  await page.keyboard.press("Escape");
}

export async function signIn(page: Page, password = ADMIN.password) {
  await page.getByLabel("Email").fill(ADMIN.email);
  await page.getByLabel("Password").fill(password);
  await button(page, "Sign in").click();
}

/** Delegates one child for each label. `byAgent` knows a child by the task that this gives it. */
export const delegate = (
  ...labels: (string | { label: string; [argument: string]: unknown })[]
) => ({
  calls: labels.map((entry): [string, unknown] => {
    const options = typeof entry === "string" ? { label: entry } : entry;
    return ["delegate", { task: `Your job: ${options.label}.`, ...options }];
  }),
});

export const finish = (result: string | object) => ({
  calls: [["final_output", typeof result === "string" ? { summary: result } : result]] as [
    string,
    unknown,
  ][],
});

/** One script for each child by its label, `child` for any other, and `chat` for the chat's agent. */
export function byAgent(scripts: Record<string, Script>): Script {
  return (request) => {
    const label = request.userTexts
      .map((text) => /^Your job: (.+?)\./m.exec(text)?.[1])
      .findLast(Boolean);
    return (label ? (scripts[label] ?? scripts.child) : scripts.chat)!(request);
  };
}

/** An agent that opens with `first`, then answers people and reports and is otherwise silent. */
export function opensWith(first: Reply) {
  return ({ called, last, lastUser, notices }: ScriptedRequest): Reply => {
    if (called.length === 0) return first;
    if (last.role === "tool") return "";
    return notices.includes(lastUser)
      ? `Reports read: ${notices.length}.`
      : `You said: ${lastUser}`;
  };
}

/** Streams `start`, waits at the gate, then ends with `end`. */
export function heldAt(held: { pass(): Promise<void> }, start: string, end: string | object) {
  return async function* () {
    yield start;
    await held.pass();
    yield end;
  };
}

/** A chat that delegates one child, "Survey", which says "Looking" and waits at the gate. */
export function oneSurvey(held: { pass(): Promise<void> }) {
  return byAgent({
    chat: opensWith(delegate("Survey")),
    Survey: heldAt(held, "Looking", finish("Found it.")),
  });
}

/** A headless browser never hides a tab by itself. */
export function setVisibility(page: Page, state: DocumentVisibilityState) {
  return page.evaluate((value) => {
    Object.defineProperty(document, "visibilityState", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, state);
}
