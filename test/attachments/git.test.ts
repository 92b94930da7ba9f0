import { buildConnector } from "undici";
import { afterAll, beforeEach, expect, test } from "vitest";
import { startGitHost } from "@/e2e/support/git-host";
import { ROOT } from "@/e2e/support/process";
import { AddressPolicy } from "@/lib/net/address-policy";
import { nodeIntake } from "@/lib/platform/node/attachments/intake";
import { nodeClock } from "@/lib/platform/node/clock";
import { guardedClient } from "@/lib/platform/node/web/send";
import { problem } from "../engine/harness";
import { prepare } from "./support";

const { port, cert, seen, close } = await startGitHost();
beforeEach(() => void (seen.length = 0));
afterAll(close);

// Every name leads to that host, and only these two are allowed to.
const client = guardedClient(new AddressPolicy(["git.test", "mirror.test"]), nodeClock, {
  resolve: async () => ["127.0.0.1"],
  connect: buildConnector({ ca: cert }),
  proxyFor: () => "",
});
const intake = nodeIntake(ROOT, client);
const clone = (path: string, start = "https://git.test") =>
  prepare({ kind: "git", url: `${start}:${port}${path}` }, intake);

test("the latest files are cloned without history, and a link is left out by name", async () => {
  const { name, contents, warning } = await clone("/tool.git/");
  expect([name, contents]).toEqual(["tool", { "/src/a.ts": "new\n" }]);
  expect(warning).toMatch(/left out: "link"/);
  expect(seen.at(-1)!.body).toContain("deepen 1");
});

test.each(["v1", "old/line"])("a tag or branch follows a #: %s", async (ref) => {
  expect((await clone(`/tool.git#${ref}`)).contents).toEqual({ "/src/a.ts": "old\n" });
});

test("credentials open a private repository, and are in nothing that comes back", async () => {
  const cloned = await clone("/private/tool.git", "https://me:s3cr%40t@git.test");
  const refusal = await clone("/private/tool.git", "https://me:s3cret@git.test").catch((e) => e);
  expect(cloned.files).toBe(1);
  expect(refusal).toMatchObject(problem(422, /^"tool" was not attached.*refused access/));
  expect(JSON.stringify(cloned) + refusal.message).not.toContain("s3cr");
});

test("a redirect is followed for the whole clone, and credentials stay with their host", async () => {
  await clone("/to/https/mirror.test/tool.git", "https://me:token@git.test");
  expect(seen.map(({ host, authorization }) => [host, authorization !== undefined])).toEqual([
    ["git.test", true],
    ["mirror.test", false],
    ["mirror.test", false],
  ]);
});

test.each([
  ["https://inner.test", "/tool.git", /not a public address/],
  ["https://127.0.0.1", "/tool.git", /not a public address/],
  ["https://git.test", "/to/https/inner.test/tool.git", /not a public address/],
  ["https://git.test", "/to/http/mirror.test/tool.git", /away from HTTPS/],
  ["http://git.test", "/tool.git", /must begin with https/],
  ["https://git.test", "/missing.git", /no such repository/],
  ["https://git.test", "/empty.git", /is empty/],
  ["https://git.test", "/tool.git#nothing", /no branch or tag "nothing"/],
  ["https://git.test", "/page", /did not answer as a git repository/],
])("%s%s is refused with the cause", async (start, path, cause) => {
  await expect(clone(path, start)).rejects.toThrow(cause);
  expect(seen.filter(({ host }) => host !== "git.test")).toEqual([]);
});
