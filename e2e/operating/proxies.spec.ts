import { once } from "node:events";
import * as fs from "node:fs";
import type { IncomingMessage } from "node:http";
import { request } from "node:https";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect, test } from "@playwright/test";
import { parse } from "dotenv";
import { MAX_GUESSES_PER_CLIENT } from "../../lib/accounts/guess-limiter";
import { WORKSPACE_LIMITS } from "../../lib/domain/files";
import { onPath } from "../../scripts/test-programs.js";
import { gate, startModel } from "../support/model";
import { endProcesses, ROOT, startProcess, succeed, tempFolder } from "../support/process";
import { ADMIN, startServer } from "../support/server";
import { startSite } from "../support/web";

const GUIDE = fs.readFileSync(join(ROOT, "docs/guides/deploy.md"), "utf8");
const documented = (language: string) => GUIDE.split(`\`\`\`${language}\n`)[1]!.split("```")[0]!;
const SETTINGS = parse(documented("dotenv"));
const { origin: ORIGIN, host: HOST } = new URL(SETTINGS.SKEIN_URL!);

/** Each starts with the guide's configuration, changing only ports and where certificates are. */
const PROXIES = {
  async nginx(site: string, port: number, folder: string) {
    const certificate = join(folder, "fullchain.pem");
    const selfSigned = `openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256
      -subj /CN=${HOST} -addext subjectAltName=DNS:${HOST} -keyout privkey.pem -out fullchain.pem`;
    await succeed(selfSigned.split(/\s+/), { cwd: folder });
    const scratch = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
    fs.writeFileSync(
      join(folder, "nginx.conf"),
      `daemon off; master_process off; pid nginx.pid; events {}
      http {
        ${scratch.map((name) => `${name}_temp_path ${name};`).join("\n")}
        ${site.replace("listen 443", `listen 127.0.0.1:${port}`).replaceAll("/etc/ssl/skein", folder)}
      }`,
    );
    const running = startProcess(["nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"]);
    return { running, certificate };
  },

  async caddy(site: string, port: number, folder: string) {
    // Its own authority signs, is installed nowhere, and nothing outside is asked.
    const options = `admin off
      local_certs
      skip_install_trust
      ocsp_stapling off
      auto_https disable_redirects
      default_bind 127.0.0.1
      https_port ${port}
      servers {
        protocols h1 h2
      }`;
    fs.writeFileSync(join(folder, "Caddyfile"), `{\n${options}\n}\n${site}`);
    const env = { HOME: folder, XDG_DATA_HOME: folder, XDG_CONFIG_HOME: folder };
    const running = startProcess(["caddy", "run"], { cwd: folder, env });
    return { running, certificate: join(folder, "caddy/pki/authorities/local/root.crt") };
  },
};

interface Call {
  body?: object;
  headers?: Record<string, string>;
  /** The client's address. */
  from?: string;
}

/** Returns how a client calls the public address. */
async function startProxy(name: keyof typeof PROXIES, upstream: string) {
  const { port, close } = await startSite(() => {});
  close();
  const site = documented(name === "caddy" ? "caddyfile" : name).replace(
    "127.0.0.1:3000",
    upstream,
  );
  const { running, certificate } = await PROXIES[name](site, port, tempFolder());

  async function call(path: string, { body, headers, from = "127.0.0.1" }: Call = {}) {
    const sent = request({
      host: "127.0.0.1",
      port,
      localAddress: from,
      servername: HOST,
      ca: fs.readFileSync(certificate),
      path,
      method: body ? "POST" : "GET",
      headers: { host: HOST, origin: ORIGIN, ...headers },
    }).end(Buffer.isBuffer(body) ? body : JSON.stringify(body));
    return (await once(sent, "response"))[0] as IncomingMessage;
  }
  const health = () =>
    call("/api/health").then(statusOf, (error) => `${error}\n${running.printed.output}`);
  await expect.poll(health, { intervals: [50] }).toBe(200);
  return call;
}

const statusOf = (response: IncomingMessage) => response.resume().statusCode;

test.afterEach(endProcesses);

for (const name of ["nginx", "caddy"] as const) {
  test(`behind ${name}, cookies, streams, uploads and client addresses are right`, async () => {
    test.skip(process.platform !== "linux" || !onPath(name), `Needs Linux and ${name}.`);
    const held = gate();
    const model = await startModel(async function* () {
      yield "First words";
      await held.pass();
    });
    const server = await startServer({ env: { ...model.env, ...SETTINGS } });
    const call = await startProxy(name, new URL(server.url).host);

    const setup = await call("/api/setup", { body: server.setupBody });
    const [cookie] = setup.resume().headers["set-cookie"]!;
    expect(cookie).toMatch(/; Secure(;|$)/);
    const headers = { cookie: cookie!.split(";")[0]! };
    const foreign = {
      ...headers,
      origin: "https://other.example",
      "x-forwarded-host": "other.example",
    };
    expect(statusOf(await call("/api/sessions", { body: {}, headers: foreign }))).toBe(403);
    const { id } = (await json(await call("/api/sessions", { body: {}, headers }))) as {
      id: string;
    };
    expect(statusOf(await call(`/s/${id}`, { headers }))).toBe(200);
    const signedOut = (await call(`/s/${id}`)).resume().headers.location!;
    expect(new URL(signedOut, ORIGIN).origin).toBe(ORIGIN);

    await test.step("the first words arrive while the model is still held", async () => {
      const events = await call(`/api/sessions/${id}/events`, {
        headers: { ...headers, "accept-encoding": "gzip" },
      });
      let heard = "";
      events.on("data", (chunk) => (heard += chunk));
      statusOf(await call(`/api/sessions/${id}/messages`, { body: { text: "Hello" }, headers }));
      await expect.poll(() => heard, { intervals: [50] }).toContain("First words");
      held.open();
      events.destroy();
    });

    const body = Buffer.alloc(WORKSPACE_LIMITS.uploadBytes);
    const upload = await call("/api/uploads?name=large.bin", { body, headers });
    expect(await json(upload)).toMatchObject({ size: body.length });

    await test.step("a client is held to its own address, whatever it claims", async () => {
      const guess = (from: string, claim: string) =>
        call("/api/invites/wrong", {
          body: ADMIN,
          from,
          headers: {
            "x-forwarded-for": claim,
            "x-real-ip": claim,
            "x-skein-client-address": claim,
          },
        }).then(statusOf);
      for (let n = 0; n < MAX_GUESSES_PER_CLIENT; n++) await guess("127.0.0.2", `192.0.2.${n}`);
      expect(await guess("127.0.0.2", "127.0.0.3")).toBe(429);
      expect(await guess("127.0.0.3", "127.0.0.2")).toBe(404);
    });
    await model.close();
  });
}
