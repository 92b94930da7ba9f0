import { z } from "zod";
import type { ResourceDeps } from "@/lib/access/resource-store";
import { SettingsStore } from "@/lib/access/settings-store";
import { needsNothing, WEB_SEARCH, type Tool, type ToolSource } from "@/lib/agent/tool-calls/tool";
import type { Principal } from "@/lib/domain/principal";
import { nonBlankText } from "@/lib/domain/requests";
import type { Versioned } from "@/lib/domain/resource";
import type {
  SearchEndpointInput,
  SearchEndpointView,
  WebSearchResult,
} from "@/lib/domain/web-search";
import type { HttpClient } from "@/lib/net/http-client";
import type { Tree } from "@/lib/store/tree";
import { FairSemaphore } from "@/lib/util/fair-semaphore";
import { Problem } from "@/lib/util/problem";
import type { Sealer } from "@/lib/util/sealing";
import { defineTool } from "../define-tool";
import { querySearchEndpoint } from "./search-endpoint";

const NONE: readonly Tool[] = [];
/** Brave's limit. */
const MAX_QUERY_CHARS = 400;

interface StoredEndpoint extends Pick<SearchEndpointInput, "kind" | "url"> {
  sealedKey: string | null;
}

/** The search endpoint that an admin has set, and the tool that is offered while there is one. */
export class WebSearch implements ToolSource {
  private stored: (StoredEndpoint & Versioned) | undefined;
  private readonly rows: SettingsStore<StoredEndpoint>;
  private readonly searches = new FairSemaphore<Tree>(8, 4);
  private readonly offered = [
    defineTool({
      name: WEB_SEARCH,
      description:
        "Search the web. Answers with titles, addresses and snippets: read a result with `web_fetch` before you rely on it.",
      args: z.strictObject({ query: nonBlankText(MAX_QUERY_CHARS) }),
      repeatable: true,
      workspace: "none",
      needs: needsNothing,
      run: ({ query }, { agent, signal }) =>
        this.searches.run(agent.tree, signal, async () => {
          if (!this.stored) throw new Problem(409, "An admin has removed the search endpoint.");
          const found = await this.search(this.stored, query, signal);
          const entries = found.map(({ title, url, snippet }) => `${title}\n${url}\n${snippet}`);
          return entries.map((entry) => entry.trim()).join("\n\n") || "Nothing was found.";
        }),
    }),
  ];

  constructor(
    deps: ResourceDeps,
    private readonly sealer: Sealer,
    private readonly client: HttpClient,
  ) {
    this.rows = new SettingsStore(deps, {
      prefix: "web-search:endpoint",
      noun: "search endpoint",
      auditTarget: () => "tools/search",
    });
  }

  async load(): Promise<void> {
    this.stored = await this.rows.find("");
  }

  get tools(): readonly Tool[] {
    return this.stored ? this.offered : NONE;
  }

  view(): SearchEndpointView | null {
    if (!this.stored) return null;
    const { kind, url, sealedKey, version } = this.stored;
    return { kind, url, hasKey: sealedKey !== null, version };
  }

  async save(actor: Principal, input: SearchEndpointInput): Promise<void> {
    const { kind, url } = input;
    const apiKey = await this.keyFor(input);
    const stored = { kind, url, sealedKey: apiKey ? await this.sealer.seal(apiKey, url) : null };
    this.stored = await this.rows.put(actor, "", () => stored, input.version);
  }

  async remove(actor: Principal, version?: number): Promise<void> {
    if (this.stored) await this.rows.remove(actor, "", version);
    this.stored = undefined;
  }

  async search(
    input: SearchEndpointInput,
    query: string,
    signal?: AbortSignal,
  ): Promise<WebSearchResult[]> {
    return querySearchEndpoint(
      this.client,
      { ...input, apiKey: await this.keyFor(input) },
      query,
      signal,
    );
  }

  /** A stored key never goes to a new address. */
  private async keyFor({ kind, url, apiKey }: SearchEndpointInput): Promise<string> {
    const sealed = apiKey === undefined && this.stored?.url === url && this.stored.sealedKey;
    const key = sealed ? await this.sealer.open(sealed, url) : (apiKey ?? "");
    if (key === null) {
      throw new Problem(
        409,
        "The search endpoint's key cannot be decrypted, because the server's secret has changed. An admin must enter it again in the tool settings.",
      );
    }
    if (kind === "brave" && !key) throw new Problem(400, "apiKey: Brave needs a key");
    return key;
  }
}
