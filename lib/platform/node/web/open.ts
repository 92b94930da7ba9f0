import { resolve } from "node:path";
import type { WebAccess } from "@/lib/host/platform";
import { AddressPolicy } from "@/lib/net/address-policy";
import type { SendRequest } from "@/lib/net/send";
import { httpTransportFactory } from "@/lib/tools/mcp/http-transport";
import type { McpServerSpec } from "@/lib/tools/mcp/server-spec";
import type { FetchedPage } from "@/lib/tools/web/fetch-tool";
import type { Clock } from "@/lib/util/clock";
import type { Settings } from "../settings";
import { WorkerPool } from "../workers/pool";
import { guardedClient, unguardedSend, type SystemNetwork } from "./send";
import { stdioTransportFactory } from "./stdio-transport";

const PAGE_HEAP_MEGABYTES = 512;

/** `root` is Skein's own folder. */
export function openWebAccess(
  settings: Settings,
  root: string,
  clock: Clock,
  network?: SystemNetwork,
): WebAccess {
  const readers = new WorkerPool<FetchedPage, string>(root, "page", PAGE_HEAP_MEGABYTES);
  const send = unguardedSend(network);
  return {
    guardedClient: guardedClient(new AddressPolicy(settings.allowedPrivate), clock, network),
    send,
    readPage: (page, signal) => readers.run(page, {}, signal),
    operatorServers: namedServers(settings, send, clock),
  };
}

function namedServers(settings: Settings, send: SendRequest, clock: Clock): McpServerSpec[] {
  return Object.entries(settings.operatorFile.mcpServers)
    .filter(([, { disabled }]) => !disabled)
    .map(([name, entry]): McpServerSpec => {
      const common = { name, source: "operator" as const, trusted: entry.trusted };
      if (entry.type !== "stdio") {
        const link = httpTransportFactory(entry.url, entry.headers, send, clock);
        return {
          ...common,
          transport: "http",
          target: entry.url,
          values: entry.headers,
          createTransport: link,
        };
      }
      const link = stdioTransportFactory({ ...entry, cwd: resolve(entry.cwd ?? "") });
      const target = JSON.stringify([entry.command, ...entry.args]);
      return { ...common, transport: "stdio", target, values: entry.env, createTransport: link };
    });
}
