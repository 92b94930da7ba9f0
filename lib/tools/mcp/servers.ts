import type { Tool, ToolSource } from "@/lib/agent/tool";
import type { Clock } from "@/lib/domain/clock";
import { faultFields } from "@/lib/domain/fault";
import type { Log } from "@/lib/domain/log";
import { MAX_MCP_SERVERS, mcpServerName } from "@/lib/domain/mcp";
import type { McpServerInput, McpServerView, McpToolSummary } from "@/lib/domain/mcp";
import { Problem } from "@/lib/domain/problem";
import type { Sealer } from "@/lib/models/sealing";
import type { Send } from "@/lib/net/send";
import type { Database, Write } from "@/lib/store/connection";
import { SettingRows } from "@/lib/store/settings";
import { Connection } from "./connection";
import { httpLink } from "./http-link";
import type { Link, ServerSpec } from "./link";
import { shortDigestOf, MAX_MCP_TOOLS, NO_LISTING, summariesOf } from "./listing";
import type { Listing, McpTool } from "./listing";
import { listAt, McpServer } from "./server";

const UNREADABLE =
  "The headers of this MCP server cannot be decrypted, because the server's secret has changed. An admin must enter them again in the tool settings.";

type HeaderValues = Record<string, string>;

export interface McpParts {
  database: Database;
  sealer: Sealer;
  send: Send;
  clock: Clock;
  log: Log;
  /** The operator's servers. Each overrides a saved server of the same name. */
  named: ServerSpec[];
}

/** Every MCP server. Their lists are stored, so that offering their tools needs no connection. */
export class McpServers implements ToolSource {
  tools: readonly Tool[] = [];
  /** Resolves once every server without a stored tool list has been checked for the first time. */
  introduced: Promise<unknown> = Promise.resolve();
  private readonly servers = new Map<string, McpServer>();
  private readonly unreadable = new WeakSet<ServerSpec>();
  private offered = new Set<McpTool>();
  private readonly saved: SettingRows<{ url: string; sealedHeaders: string }>;
  private readonly listings: SettingRows<{ digest: string; listing: Listing }>;

  constructor(private readonly parts: McpParts) {
    this.saved = new SettingRows(parts.database, "mcp-server:");
    this.listings = new SettingRows(parts.database, "mcp-tools:");
  }

  /** Reads only rows. The servers are asked in the background. */
  async load(): Promise<void> {
    const [saved, listings] = await Promise.all([this.saved.all(), this.listings.all()]);
    const specs = new Map<string, ServerSpec>();
    for (const [name, { url, sealedHeaders }] of saved) {
      const headers = await this.parts.sealer.open(sealedHeaders, url);
      specs.set(name, this.specOf(name, url, JSON.parse(headers ?? "null") as HeaderValues | null));
    }
    for (const spec of this.parts.named) specs.set(spec.name, spec);

    const strangers = [...specs.values()].flatMap((spec) => {
      const stored = listings.get(spec.name);
      const listing = stored?.digest === shortDigestOf(spec.target) ? stored.listing : undefined;
      const checked = this.add(spec, listing).check();
      return listing ? [] : [checked];
    });
    this.introduced = Promise.all(strangers);
  }

  views(): McpServerView[] {
    return this.inOrder().map((server) => this.viewOf(server));
  }

  /** Resolves once it is stored. Its tools follow when it has listed them. */
  async save(name: string, input: McpServerInput, entry?: Write): Promise<void> {
    const spec = this.specFor(name, input);
    const existing = this.changeable(name);
    if (!existing && this.servers.size >= MAX_MCP_SERVERS) {
      throw new Problem(409, `There are ${MAX_MCP_SERVERS} MCP servers already. Remove one first.`);
    }
    const sealedHeaders = await this.parts.sealer.seal(JSON.stringify(spec.values), input.url);
    await this.saved.put(name, { url: input.url, sealedHeaders }, entry);
    const replaced = this.servers.get(name);
    void this.add(spec, replaced?.spec.target === input.url ? replaced.listing : undefined).check();
    await replaced?.close();
  }

  async remove(name: string, entry?: Write): Promise<void> {
    if (!this.changeable(name)) throw noSuchServer();
    await Promise.all([this.saved.remove(name, entry), this.listings.remove(name)]);
    const removed = this.servers.get(name);
    this.servers.delete(name);
    this.offer();
    await removed?.close();
  }

  /** Tries what `save` would store, and stores nothing. */
  async test(name: string, input: McpServerInput): Promise<McpToolSummary[]> {
    const spec = this.specFor(name, input);
    return summariesOf((await listAt(new Connection(spec, this.parts.clock), spec)).tools);
  }

  async check(name: string): Promise<void> {
    const server = this.servers.get(name);
    if (!server) throw noSuchServer();
    await server.check();
  }

  async close(): Promise<void> {
    await Promise.all(this.inOrder().map((server) => server.close()));
  }

  private add(spec: ServerSpec, known: Listing | undefined): McpServer {
    const server: McpServer = new McpServer(spec, known ?? NO_LISTING, this.parts.clock, () => {
      this.offer();
      this.store(server);
    });
    this.servers.set(spec.name, server);
    this.offer();
    if (!known) this.store(server);
    return server;
  }

  private store({ spec, listing }: McpServer): void {
    this.listings
      .put(spec.name, { digest: shortDigestOf(spec.target), listing })
      .catch((error: unknown) => this.parts.log("storage.failed", faultFields(error)));
  }

  private offer(): void {
    const offers = this.inOrder()
      .flatMap((server) => server.listing.tools.map((tool) => ({ server, tool })))
      .slice(0, MAX_MCP_TOOLS);
    this.offered = new Set(offers.map(({ tool }) => tool));
    this.tools = offers.map(({ server, tool }) => server.toolFor(tool));
  }

  private inOrder(): McpServer[] {
    return [...this.servers.keys()].toSorted().map((name) => this.servers.get(name)!);
  }

  private viewOf({ spec, listing, health }: McpServer): McpServerView {
    const { name, source, transport, target, values, trusted } = spec;
    const tools = listing.tools.filter((tool) => this.offered.has(tool));
    return {
      name,
      source,
      transport,
      url: source === "browser" ? target : undefined,
      headerNames: source === "browser" ? Object.keys(values) : [],
      trusted,
      ...health,
      tools: summariesOf(tools),
      leftOut: listing.leftOut + listing.tools.length - tools.length,
    };
  }

  private changeable(name: string): McpServer | undefined {
    const server = this.servers.get(name);
    if (server?.spec.source !== "operator") return server;
    throw new Problem(
      409,
      `"${name}" is named in skein.json. Change it there, or use another name.`,
    );
  }

  /** Stored headers never go to a new address. */
  private specFor(name: string, { url, headers }: McpServerInput): ServerSpec {
    const fault = mcpServerName.safeParse(name).error?.issues[0]?.message;
    if (fault) throw new Problem(400, `A server's name ${fault}`);
    const stored = this.changeable(name)?.spec;
    if (headers || stored?.target !== url) return this.specOf(name, url, headers ?? {});
    if (this.unreadable.has(stored)) throw new Problem(409, UNREADABLE);
    return stored;
  }

  private specOf(name: string, url: string, headers: HeaderValues | null): ServerSpec {
    const { send, clock } = this.parts;
    const link: Link = headers
      ? httpLink(url, headers, send, clock)
      : () => Promise.reject(new Problem(409, UNREADABLE));
    const spec: ServerSpec = {
      name,
      source: "browser",
      transport: "http",
      target: url,
      values: headers ?? {},
      trusted: false,
      link,
    };
    if (!headers) this.unreadable.add(spec);
    return spec;
  }
}

function noSuchServer(): Problem {
  return new Problem(404, "There is no MCP server with this name.");
}
