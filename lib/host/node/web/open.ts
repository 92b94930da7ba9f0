import { resolve } from "node:path";
import type { Clock } from "@/lib/domain/clock";
import { AddressPolicy } from "@/lib/net/address-policy";
import type { Send } from "@/lib/net/send";
import { httpLink } from "@/lib/tools/mcp/http-link";
import type { ServerSpec } from "@/lib/tools/mcp/link";
import type { Page } from "@/lib/tools/web/fetch-tool";
import type { WebAccess } from "../../runtime";
import type { Settings } from "../settings";
import { WorkerPool } from "../workers/pool";
import { guardedClient, trustingSend, type Network } from "./send";
import { stdioLink } from "./stdio-link";

const PAGE_HEAP_MEGABYTES = 512;

/** `root` is Skein's own folder. */
export function webAccess(
  settings: Settings,
  root: string,
  clock: Clock,
  network?: Network,
): WebAccess {
  const readers = new WorkerPool<Page, string>(root, "page", PAGE_HEAP_MEGABYTES);
  const send = trustingSend(network);
  return {
    guarded: guardedClient(new AddressPolicy(settings.allowedPrivate), clock, network),
    send,
    readPage: (page, signal) => readers.run(page, {}, signal),
    namedServers: namedServers(settings, send, clock),
  };
}

function namedServers(settings: Settings, send: Send, clock: Clock): ServerSpec[] {
  return Object.entries(settings.operatorFile.mcpServers)
    .filter(([, { disabled }]) => !disabled)
    .map(([name, entry]): ServerSpec => {
      const common = { name, source: "operator" as const, trusted: entry.trusted };
      if (entry.type !== "stdio") {
        const link = httpLink(entry.url, entry.headers, send, clock);
        return { ...common, transport: "http", target: entry.url, values: entry.headers, link };
      }
      const link = stdioLink({ ...entry, cwd: resolve(entry.cwd ?? "") });
      const target = JSON.stringify([entry.command, ...entry.args]);
      return { ...common, transport: "stdio", target, values: entry.env, link };
    });
}
