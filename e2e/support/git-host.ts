import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import { createServer } from "node:https";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { tempFolder } from "./process";

/** Real git over TLS on loopback, with the repositories `tool.git` and `empty.git`. */
export async function startGitHost() {
  const top = tempFolder();
  const work = join(top, "tool.git");
  const env = { PATH: process.env.PATH, HOME: top } as unknown as NodeJS.ProcessEnv;
  const sh = (script: string) =>
    execFileSync("sh", ["-ec", script], { cwd: top, env, stdio: "pipe" });
  sh(`
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert \
      -subj /CN=git.test -addext subjectAltName=DNS:git.test,DNS:mirror.test,IP:127.0.0.1
    git config --global user.name Admin; git config --global user.email admin@example.com
    git init -b trunk empty.git; git init -b trunk ${work}; cd ${work}; mkdir src
    echo old > src/a.ts; git add .; git commit -m First; git tag -a v1 -m One; git branch old/line
    echo new > src/a.ts; ln -s src/a.ts link; git add .; git commit -m Second
  `);
  const [key, cert] = ["key", "cert"].map((name) => readFileSync(join(top, name)));

  const seen: { host: string; authorization?: string; body: string }[] = [];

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
  return { port, cert, certFile: join(top, "cert"), seen, close: () => void server.close() };
}
