import type { ResourceDeps } from "@/lib/access/resource-store";
import { SettingsStore } from "@/lib/access/settings-store";
import type { Tool, ToolSource } from "@/lib/agent/tool-calls/tool";
import { MAX_MCP_SERVERS, mcpServerName } from "@/lib/domain/mcp";
import type { McpServerInput, McpServerView, McpToolSummary } from "@/lib/domain/mcp";
import type { Principal } from "@/lib/domain/principal";
import { NO_VERSION } from "@/lib/domain/resource";
import type { SendRequest } from "@/lib/net/send";
import { errorLogFields } from "@/lib/util/error-log-fields";
import type { Log } from "@/lib/util/log";
import { Problem } from "@/lib/util/problem";
import type { Sealer } from "@/lib/util/sealing";
import { McpConnection } from "./connection";
import { httpTransportFactory } from "./http-transport";
import { fetchToolList, McpServer } from "./server";
import type { McpTransportFactory, McpServerSpec } from "./server-spec";
import { StoredToolLists } from "./stored-tool-lists";
import { MAX_MCP_TOOLS, EMPTY_TOOL_LIST, smallestLists, summarizeTools } from "./tool-list";
import type { McpToolList, McpTool } from "./tool-list";

const UNREADABLE =
  "The headers of this MCP server cannot be decrypted, because the server's secret has changed. An admin must enter them again in the tool settings.";

type HeaderValues = Record<string, string>;

export interface McpServersDeps extends ResourceDeps {
  sealer: Sealer;
  send: SendRequest;
  log: Log;
  /** The operator's servers. Each overrides a saved server of the same name. */
  operatorServers: McpServerSpec[];
}

/** Every MCP server. Their lists are stored, so that offering their tools needs no connection. */
export class McpServers implements ToolSource {
  tools: readonly Tool[] = [];
  /** Resolves once every server without a stored tool list has been checked for the first time. */
  firstChecksDone: Promise<unknown> = Promise.resolve();
  private readonly servers = new Map<string, McpServer>();
  private readonly unreadable = new WeakSet<McpServerSpec>();
  private offered = new Set<McpTool>();
  private readonly saved: SettingsStore<{ url: string; sealedHeaders: string }>;
  /** Of the saved servers, by name. */
  private readonly versions = new Map<string, number>();
  private readonly listings: StoredToolLists;

  constructor(private readonly deps: McpServersDeps) {
    this.saved = new SettingsStore(deps, {
      prefix: "mcp-server:",
      noun: "MCP server",
      auditTarget: (name) => `tools/mcp/${name}`,
      limit: {
        max: MAX_MCP_SERVERS - deps.operatorServers.length,
        refusal: `There are ${MAX_MCP_SERVERS} MCP servers already. Remove one first.`,
      },
    });
    this.listings = new StoredToolLists(deps.database);
  }

  /** Reads only rows. The servers are asked in the background. */
  async load(): Promise<void> {
    const [saved, storedListOf] = await Promise.all([this.saved.all(), this.listings.read()]);
    const specs = new Map<string, McpServerSpec>();
    for (const [name, { url, sealedHeaders, version }] of saved) {
      this.versions.set(name, version);
      const headers = await this.deps.sealer.open(sealedHeaders, url);
      specs.set(name, this.specOf(name, url, JSON.parse(headers ?? "null") as HeaderValues | null));
    }
    for (const spec of this.deps.operatorServers) specs.set(spec.name, spec);

    const firstChecks = [...specs.values()].flatMap((spec) => {
      const listing = storedListOf(spec);
      const checked = this.add(spec, listing).check();
      return listing ? [] : [checked];
    });
    this.firstChecksDone = Promise.all(firstChecks);
  }

  views(): McpServerView[] {
    return this.inOrder().map((server) => this.viewOf(server));
  }

  /** Resolves once it is stored. Its tools follow when it has listed them. */
  async save(actor: Principal, name: string, input: McpServerInput): Promise<void> {
    const spec = this.specFor(name, input);
    const sealedHeaders = await this.deps.sealer.seal(JSON.stringify(spec.values), input.url);
    const stored = { url: input.url, sealedHeaders };
    const { version } = await this.saved.put(actor, name, () => stored, input.version);
    this.versions.set(name, version);
    const replaced = this.servers.get(name);
    void this.add(spec, replaced?.spec.target === input.url ? replaced.listing : undefined).check();
    await replaced?.close();
  }

  async remove(actor: Principal, name: string, version?: number): Promise<void> {
    if (!this.changeable(name)) throw noSuchServer();
    await this.saved.remove(actor, name, version);
    const removed = this.servers.get(name);
    this.servers.delete(name);
    this.versions.delete(name);
    this.offer();
    await Promise.all([removed?.close(), this.listings.remove(name)]);
  }

  /** Tries what `save` would store, and stores nothing. */
  async test(name: string, input: McpServerInput): Promise<McpToolSummary[]> {
    const spec = this.specFor(name, input);
    return summarizeTools(
      (await fetchToolList(new McpConnection(spec, this.deps.clock), spec)).tools,
    );
  }

  async check(name: string): Promise<void> {
    const server = this.servers.get(name);
    if (!server) throw noSuchServer();
    await server.check();
  }

  async close(): Promise<void> {
    await Promise.all(this.inOrder().map((server) => server.close()));
  }

  private add(spec: McpServerSpec, known: McpToolList | undefined): McpServer {
    const server: McpServer = new McpServer(spec, known ?? EMPTY_TOOL_LIST, this.deps.clock, () => {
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
      .put(spec, listing)
      .catch((error: unknown) => this.deps.log("storage.failed", errorLogFields(error)));
  }

  private offer(): void {
    const offers = this.inOrder()
      .flatMap((server) => server.listing.tools.map((tool) => ({ server, tool })))
      .slice(0, MAX_MCP_TOOLS);
    this.offered = new Set(offers.map(({ tool }) => tool));
    const small = smallestLists(this.inOrder().map((server) => server.listing));
    this.tools = offers.map(({ server, tool }) => ({
      ...server.toolFor(tool),
      omitted: small.has(server.listing) ? undefined : "always",
    }));
  }

  private inOrder(): McpServer[] {
    return [...this.servers.values()].toSorted((a, b) => (a.spec.name < b.spec.name ? -1 : 1));
  }

  private viewOf({ spec, listing, health }: McpServer): McpServerView {
    const { name, source, transport, target, values, trusted } = spec;
    const tools = listing.tools.filter((tool) => this.offered.has(tool));
    return {
      name,
      version: this.versions.get(name) ?? NO_VERSION,
      source,
      transport,
      url: source === "browser" ? target : undefined,
      headerNames: source === "browser" ? Object.keys(values) : [],
      trusted,
      ...health,
      tools: summarizeTools(tools),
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
  private specFor(name: string, { url, headers }: McpServerInput): McpServerSpec {
    const fault = mcpServerName.safeParse(name).error?.issues[0]?.message;
    if (fault) throw new Problem(400, `A server's name ${fault}`);
    const stored = this.changeable(name)?.spec;
    if (headers || stored?.target !== url) return this.specOf(name, url, headers ?? {});
    if (this.unreadable.has(stored)) throw new Problem(409, UNREADABLE);
    return stored;
  }

  private specOf(name: string, url: string, headers: HeaderValues | null): McpServerSpec {
    const { send, clock } = this.deps;
    const link: McpTransportFactory = headers
      ? httpTransportFactory(url, headers, send, clock)
      : () => Promise.reject(new Problem(409, UNREADABLE));
    const spec: McpServerSpec = {
      name,
      source: "browser",
      transport: "http",
      target: url,
      values: headers ?? {},
      trusted: false,
      createTransport: link,
    };
    if (!headers) this.unreadable.add(spec);
    return spec;
  }
}

function noSuchServer(): Problem {
  return new Problem(404, "There is no MCP server with this name.");
}
