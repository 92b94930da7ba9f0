import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import { createServer } from "node:https";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { buildConnector } from "undici";
import { afterAll, beforeEach, expect, test } from "vitest";
import { ROOT, tempFolder } from "@/e2e/support/process";
import { nodeIntake } from "@/lib/host/node/attachments/intake";
import { nodeClock } from "@/lib/host/node/clock";
import { guardedClient } from "@/lib/host/node/web/send";
import { AddressPolicy } from "@/lib/net/address-policy";
import { problem } from "../engine/harness";
import { prepare } from "./support";

const top = tempFolder();
const work = join(top, "tool.git");
const env = { PATH: process.env.PATH, HOME: top } as unknown as NodeJS.ProcessEnv;
const sh = (script: string) =>
  execFileSync("sh", ["-ec", script], { cwd: top, env, stdio: "pipe" });
sh(`
  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert \
    -subj /CN=git.test -addext subjectAltName=DNS:git.test,DNS:mirror.test
  git config --global user.name Admin; git config --global user.email admin@example.com
  git init -b trunk empty.git; git init -b trunk ${work}; cd ${work}; mkdir src
  echo old > src/a.ts; git add .; git commit -m First; git tag -a v1 -m One; git branch old/line
  echo new > src/a.ts; ln -s src/a.ts link; git add .; git commit -m Second
`);
const [key, cert] = ["key", "cert"].map((name) => fs.readFileSync(join(top, name)));

const seen: { host: string; authorization?: string; body: string }[] = [];
beforeEach(() => void (seen.length = 0));

/** `git http-backend`, behind a password under /private and a redirect under /to. */
async function serve(request: IncomingMessage, response: ServerResponse) {
  const { authorization, host } = request.headers;
  const url = new URL(request.url!, `https://${host}`);
  const input = await buffer(request);
  seen.push({ host: url.hostname, authorization, body: input.toString() });
  const [, scheme, to, rest] = /^\/to\/(\w+)\/([^/]+)(.*)/.exec(request.url!) ?? [];
  if (to) return response.writeHead(301, { location: `${scheme}://${to}:${port}${rest}` }).end();
  if (url.pathname.startsWith("/page")) return response.end("<html>Sign in</html>");
  if (url.pathname.startsWith("/private") && authorization !== `Basic ${btoa("me:s3cr@t")}`) {
    return response.writeHead(401).end();
  }
  const { stdout } = spawnSync("git", ["http-backend"], {
    input,
    env: {
      ...env,
      GIT_PROJECT_ROOT: top,
      GIT_HTTP_EXPORT_ALL: "1",
      PATH_INFO: url.pathname.replace("/private", ""),
      QUERY_STRING: url.search.slice(1),
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers["content-type"],
    },
  });
  const end = stdout.indexOf("\r\n\r\n");
  const lines = stdout.toString("latin1", 0, end).split("\r\n");
  const headers = Object.fromEntries(lines.map((line) => line.split(": ")));
  return response
    .writeHead(parseInt(headers.Status ?? "200"), headers)
    .end(stdout.subarray(end + 4));
}

const server = createServer({ key, cert }, (request, response) => void serve(request, response));
await once(server.listen(0, "127.0.0.1"), "listening");
const { port } = server.address() as AddressInfo;
afterAll(() => void server.close());

// Every name leads to the server above, and only these two are allowed to.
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
