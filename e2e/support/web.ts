import { once } from "node:events";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { ROOT, startProcess, tempFolder } from "./process";

export const referenceServer = (name: "everything" | "filesystem") =>
  join(ROOT, `node_modules/@modelcontextprotocol/server-${name}/dist/index.js`);

/** An HTTP server on loopback. */
export async function startSite(listener: RequestListener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  const close = () => server.close().closeAllConnections();
  return { server, port, url: `http://127.0.0.1:${port}`, close };
}

/** Left alone, it listens on every interface, and does not say which port it was given. */
const ON_LOOPBACK = `
import { Server } from "node:net";
const { listen } = Server.prototype;
Server.prototype.listen = function (port) {
  return listen.call(this, Number(port), "127.0.0.1", () => console.log("at", this.address().port));
};`;

/** The reference MCP server over streamable HTTP. */
export async function startEverything(port = "0") {
  const preload = `--import=data:text/javascript,${encodeURIComponent(ON_LOOPBACK)}`;
  const command = [process.execPath, preload, referenceServer("everything"), "streamableHttp"];
  const running = startProcess(command, { env: { PORT: port } });
  const [, taken] = await running.waitFor(/^at (\d+)\n/m);
  return { ...running, port: taken!, url: `http://127.0.0.1:${taken}/mcp` };
}

/** An entry of `skein.json` for a server that misbehaves on request, and a view of its processes. */
export function unrulyServer(env: object = {}) {
  const PIDS = join(tempFolder(), "pids");
  writeFileSync(PIDS, "");
  const args = [join(ROOT, "test/web/unruly-server.js")];
  const noted = () => readFileSync(PIDS, "utf8").split("\n").filter(Boolean);
  return {
    entry: { command: process.execPath, args, env: { PIDS, ...env }, trusted: true },
    noted,
    alive: () => noted().filter(isAlive),
    mute: () => writeFileSync(`${PIDS}.mute`, ""),
    unmute: () => rmSync(`${PIDS}.mute`),
  };
}

/** An orphan that nobody has reaped does not count. Linux only. */
function isAlive(pid: string) {
  try {
    return !readFileSync(`/proc/${pid}/stat`, "utf8").includes(") Z ");
  } catch {
    return false;
  }
}
