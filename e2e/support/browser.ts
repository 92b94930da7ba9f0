import { test as base, expect, type Page } from "@playwright/test";
import { type Script, startModel } from "./model";
import { policyViolationsIn } from "./policy";
import type { Env } from "./process";
import { ADMIN, startServer } from "./server";

export { expect };
export * from "./agents";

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
    // Loaded here, since the benchmarks import this file too.
    (await import("./check-responses")).checkAnswersTo(context);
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

/** A headless browser never hides a tab by itself. */
export function setVisibility(page: Page, state: DocumentVisibilityState) {
  return page.evaluate((value) => {
    Object.defineProperty(document, "visibilityState", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, state);
}
