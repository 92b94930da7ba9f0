import { join } from "node:path";
import { SERVE, startProcess, tempFolder, type Env, type ProcessOptions } from "./process";

export const API_KEY = "test-key-0123456789abcdef0123456789abcdef";
export const ADMIN = { name: "Admin", email: "admin@example.com", password: "a long passphrase" };

export const bearer = (token: string) => ({ authorization: `Bearer ${token}` });

/** Only a worker of Playwright has that variable. The benchmarks use this client too. */
const checker = process.env.TEST_WORKER_INDEX ? import("./check-responses") : undefined;

export interface ServerOptions extends ProcessOptions {
  dataDir?: string;
  /** By default `SERVE`. */
  command?: string[];
}

/** A plain object as `body` is sent as JSON, and makes the method POST unless another is given. */
export type ApiInit = Omit<RequestInit, "body"> & { body?: BodyInit | object };

export type TestServer = Awaited<ReturnType<typeof startServer>>;

/** Requests to the team at `url`. `common` goes into each. */
export function clientAt(url: string, key: () => Env[string], common: RequestInit = {}) {
  /** A request with no credentials but those in `init`. `path` starts with `/api/`. */
  async function request(path: string, { body, ...init }: ApiInit = {}) {
    const { method = body === undefined ? "GET" : "POST" } = init;
    const response = await fetch(url + path, {
      method,
      body: body?.constructor === Object ? JSON.stringify(body) : (body as BodyInit | undefined),
      ...common,
      ...init,
    });
    if (checker) await (await checker).checkFetched(method, path, response);
    return response;
  }

  /** A request with the operator's key. */
  function api(path: string, init: ApiInit = {}) {
    const headers = new Headers(init.headers);
    if (!headers.has("authorization")) headers.set("authorization", `Bearer ${key()}`);
    return request(path, { ...init, headers });
  }

  return {
    url,
    request,
    api,
    /** The answer to `api`, which must be a success. */
    async json<Answer = any>(path: string, init?: ApiInit): Promise<Answer> {
      const response = await api(path, init);
      if (!response.ok) throw new Error(`${path}: ${response.status} ${await response.text()}`);
      return (await response.json()) as Answer;
    },
  };
}

/** The production server, on a free port and in a temporary folder. */
export async function startServer(options: ServerOptions = {}) {
  const { dataDir = join(tempFolder(), "data"), command = SERVE } = options;
  const env: Env = { PORT: 0, SKEIN_DATA: dataDir, SKEIN_API_KEY: API_KEY, ...options.env };
  let running = startProcess(command, { ...options, env });

  async function address() {
    const [, shown, local] = await running.waitFor(/ready at (\S+)(?: \(listening at (\S+)\))?\n/);
    return local ?? shown!;
  }
  const url = await address();
  env.PORT = new URL(url).port;

  const server = {
    ...clientAt(url, () => env.SKEIN_API_KEY),
    dataDir,
    /** All that it has printed since it last started. */
    get output() {
      return running.printed.output;
    },
    /** Empty if the server was already set up when it started. */
    get setupUrl() {
      return /\S+\/setup\?token=\S+/.exec(running.printed.output)?.[0] ?? "";
    },
    /** The body of `POST /api/setup` that creates `ADMIN`. */
    get setupBody(): typeof ADMIN & { token: string | null } {
      return { ...ADMIN, token: new URL(server.setupUrl).searchParams.get("token") };
    },
    /** Resolves to its exit code and output once it has ended. */
    kill: (signal: NodeJS.Signals = "SIGTERM", target?: "process" | "group") =>
      running.kill(signal, target),
    ended: () => running.ended,
    /** Stops it cleanly if it still runs, then starts it on the same port and data. */
    async restart(changes: Env = {}) {
      await running.kill("SIGTERM");
      running = startProcess(command, { ...options, env: Object.assign(env, changes) });
      await address();
    },
  };
  return server;
}
