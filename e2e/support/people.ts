import { expect, type Browser, type BrowserContextOptions } from "@playwright/test";
import type { TeamRole } from "../../lib/domain/principal";
import { ADMIN, type ApiInit, type TestServer } from "./server";

export type TestPerson = Awaited<ReturnType<typeof addPerson>>;

export const cookieFrom = (response: Response) =>
  response.headers.get("set-cookie")!.split(";")[0]!;

let joined = 0;

/**
 * Someone who has joined by an invitation from the operator, and is signed in. The first admin to
 * join a server is its first admin, and sees the operator's chats.
 */
export async function addPerson(
  server: TestServer,
  role: TeamRole = "member",
  name = role[0]!.toUpperCase() + role.slice(1),
  email = `${role}${++joined}@example.com`,
) {
  const { password } = ADMIN;
  const { token } = await server.json("/api/invites", { body: { role } });
  const response = await server.request(`/api/invites/${token}`, {
    body: { name, email, password },
  });
  expect(response.status).toBe(201);
  const cookie = cookieFrom(response);
  const { id } = (await response.json()) as { id: string };

  /** A request with their cookie. */
  const api = (path: string, init: ApiInit = {}) =>
    server.request(path, { ...init, headers: { cookie, ...(init.headers as object) } });

  /** A browser of their own, whose relative addresses are the server's. */
  async function context(browser: Browser, options: BrowserContextOptions = {}) {
    const opened = await browser.newContext({ baseURL: server.url, ...options });
    const [key, value] = cookie.split("=") as [string, string];
    await opened.addCookies([{ name: key, value, url: server.url, httpOnly: true }]);
    return opened;
  }

  return {
    id,
    name,
    email,
    password,
    role,
    cookie,
    api,
    context,
    /** The answer to `api`, which must be a success. */
    async json<Answer = any>(path: string, init?: ApiInit): Promise<Answer> {
      const answer = await api(path, init);
      if (!answer.ok) throw new Error(`${path}: ${answer.status} ${await answer.text()}`);
      return (await answer.json()) as Answer;
    },
    /** A page in a browser of their own, at `path`. */
    async open(browser: Browser, path = "/", options?: BrowserContextOptions) {
      const page = await (await context(browser, options)).newPage();
      await page.goto(path);
      return page;
    },
  };
}
