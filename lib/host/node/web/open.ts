import { resolve } from "node:path";
import type { Tool } from "@/lib/agent/tool";
import type { Clock } from "@/lib/domain/clock";
import { createSealer } from "@/lib/models/sealing";
import { AddressPolicy } from "@/lib/net/address-policy";
import { HttpClient } from "@/lib/net/http-client";
import type { Send } from "@/lib/net/send";
import type { Database } from "@/lib/store/connection";
import { httpLink } from "@/lib/tools/mcp/http-link";
import type { ServerSpec } from "@/lib/tools/mcp/link";
import { McpServers } from "@/lib/tools/mcp/servers";
import { fetchTool, type Page } from "@/lib/tools/web/fetch-tool";
import { WebSearch } from "@/lib/tools/web/web-search";
import { log } from "../log";
import type { Settings } from "../settings";
import { WorkerPool } from "../workers/pool";
import { guardedClient, trustingSend, type Network } from "./send";
import { stdioLink } from "./stdio-link";

const PAGE_HEAP_MEGABYTES = 512;

interface WebParts {
  settings: Settings;
  /** Skein's own folder. */
  root: string;
  database: Database;
  secret: string;
  clock: Clock;
  network?: Network;
}

/** The tools that reach beyond the server. */
export interface Web {
  /** For any address that a model or a member gives. */
  guarded: HttpClient;
  fetch: Tool;
  search: WebSearch;
  mcp: McpServers;
}

export async function openWeb(parts: WebParts): Promise<Web> {
  const { settings, root, database, secret, clock, network } = parts;
  const guarded = guardedClient(new AddressPolicy(settings.allowedPrivate), clock, network);
  const readers = new WorkerPool<Page, string>(root, "page", PAGE_HEAP_MEGABYTES);
  const fetch = fetchTool(guarded, (page, signal) => readers.run(page, {}, signal), clock);

  const send = trustingSend(network);
  const sealer = await createSealer(secret);
  const search = new WebSearch(database, sealer, new HttpClient(send, clock));
  const named = namedServers(settings, send, clock);
  const mcp = new McpServers({ database, sealer, send, clock, log, named });
  await Promise.all([search.load(), mcp.load()]);
  return { guarded, fetch, search, mcp };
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
