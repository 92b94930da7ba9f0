import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, writeFileSync } from "node:fs";
import { get, type IncomingMessage } from "node:http";
import { createRequire } from "node:module";
import type { Server } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { Problem, type ProblemDocument } from "@/lib/util/problem";
import { workerdConfig } from "./config";

/**
 * Leaves a watcher, which removes the folder `$0` and kills workerd when descriptor 3 closes. The
 * kernel closes it however this process ends, so no workerd is left holding the port and the data.
 */
const WATCHDOG_SCRIPT = `(read -r _ <&3; kill -KILL $$; rm -r "$0") 4<&- 5<&- >/dev/null 2>&1 &
exec "$@" 3<&-`;

export interface WorkerdOptions {
  /** Skein's own folder. */
  root: string;
  storage: string;
  /** Listening already. workerd takes it over. */
  server: Server;
  variables: Record<string, string>;
}

export interface Workerd {
  /** Calls the worker's `launcher`. */
  call(path: "/start" | "/stop"): Promise<unknown>;
  /** Rejects when it ends. */
  crashed: Promise<never>;
  end(): Promise<void>;
}

export async function startWorkerd(launch: WorkerdOptions): Promise<Workerd> {
  const { root, storage, server, variables } = launch;
  const dist = join(root, "edge", "dist");
  const tools = createRequire(join(root, "edge", "package.json"));
  const program = (tools("workerd") as { default: string }).default;
  // Only its owner can enter this folder, and so reach the socket.
  const folder = mkdtempSync(join(tmpdir(), "skein-edge-"));
  const [config, socketPath] = [join(folder, "config.capnp"), join(folder, "launcher")];
  writeFileSync(config, workerdConfig(dist, storage, variables));

  const sockets = [
    "--socket-fd",
    "http=4",
    "--socket-addr",
    `launcher=unix:${socketPath}`,
    "--control-fd",
    "5",
  ];
  // Its service for assets is still experimental.
  const args = ["serve", config, "--experimental", "--import-path", dist, ...sockets];
  const child = spawn("/bin/sh", ["-c", WATCHDOG_SCRIPT, folder, program, ...args], {
    env: variables as NodeJS.ProcessEnv,
    stdio: ["ignore", "inherit", "inherit", "pipe", descriptorOf(server), "pipe"],
    detached: true,
  });
  server.close();
  const ended = once(child, "exit");
  const lost = ended.then(() => Promise.reject(new Problem(500, "workerd has ended.")));
  // It reports here once it listens.
  await Promise.race([once(child.stdio.at(5)!, "data"), lost]);
  return {
    async call(path) {
      const [response] = (await once(get({ socketPath, path }), "response")) as [IncomingMessage];
      if (response.statusCode === 200) return json(response);
      throw new Problem(500, ((await json(response)) as ProblemDocument).detail);
    },
    crashed: lost,
    async end() {
      child.stdio[3]!.destroy();
      await ended;
    },
  };
}

/** Node hands a listening socket only to another Node, and has no public name for its number. */
function descriptorOf(server: Server): number {
  return (server as unknown as { _handle: { fd: number } })._handle.fd;
}
